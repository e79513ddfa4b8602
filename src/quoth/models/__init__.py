"""Publishers' checkpoints to ONNX Runtime sessions."""
