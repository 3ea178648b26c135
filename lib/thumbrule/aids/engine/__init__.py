"""Running procedural formulas on boards."""
