"""Planning tasks: problems, beliefs, policies and their scores."""
