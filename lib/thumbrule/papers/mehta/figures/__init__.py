"""The figures of Mehta et al. that take more than a seaborn call. No training imports them."""
