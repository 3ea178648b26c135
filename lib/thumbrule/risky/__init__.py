"""Multi-alternative risky choice: the task, the bias model, the posterior and VOC features."""
