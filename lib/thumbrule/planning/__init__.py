"""Planning tasks: problems, beliefs, benchmarks, VOC features and the exact solver."""
