"""Becker et al.'s method: AI-Interpret and DNF2LTL."""
