"""Cards: rules that a person can follow, and what following them earns and takes."""
