"""What only the two papers need: readers of the authors' files, and benchmark drivers."""
