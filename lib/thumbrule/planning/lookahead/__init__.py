"""The `best` planning strategy, and the upper bounds that it is built on."""
