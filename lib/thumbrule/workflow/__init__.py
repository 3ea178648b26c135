"""What ties notebooks, params.yaml and DVC together."""
