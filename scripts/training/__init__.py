"""From generated scenes to the three ONNX files. `python -m scripts.train` runs it all."""
