"""Whole studies as one HTML page: practice, demonstrations, aids and test trials."""
