"""The features from which BMPS estimates the value of a computation."""
