"""The pretrained encoders: fetched once, exported to int8 ONNX, and run."""
