"""DRQN and meta-RL, written once, and what each task shows them."""
