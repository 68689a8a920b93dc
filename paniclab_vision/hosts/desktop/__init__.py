"""The engine's ports on a computer: OpenCV, Pillow, onnxruntime, cameras and threads."""
