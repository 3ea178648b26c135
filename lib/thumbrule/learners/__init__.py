"""Methods that discover strategies, each written once for every task."""
