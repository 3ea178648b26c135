"""Bayesian metalevel policy search."""
