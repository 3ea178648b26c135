"""Problems and strategies as files and as pictures."""
