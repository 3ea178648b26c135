"""Mehta et al. (2022): robust strategy discovery."""
