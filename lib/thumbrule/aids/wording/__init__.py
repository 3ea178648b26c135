"""From procedures to words."""
