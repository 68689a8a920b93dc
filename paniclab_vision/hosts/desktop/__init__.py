"""The engine on a computer: files and cameras go in, through OpenCV and onnxruntime."""
