"""Becker et al. (2022): decision aids."""
