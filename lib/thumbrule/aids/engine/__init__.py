"""Running the paper's procedural formulas on boards."""
