"""Decision aids: from a strategy to instructions that a person can follow."""
