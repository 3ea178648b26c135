"""The exact solver of the metalevel MDP."""
