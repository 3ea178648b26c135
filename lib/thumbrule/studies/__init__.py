"""Participant data: where it comes from, the trial table, the measures and the tests."""
