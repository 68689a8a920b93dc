"""From generated scenes to the ONNX files. `python -m scripts.train` runs it all."""
