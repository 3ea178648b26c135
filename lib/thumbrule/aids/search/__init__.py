"""The search for cards."""
