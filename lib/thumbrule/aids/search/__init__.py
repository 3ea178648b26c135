"""The search for an aid."""
