"""The claims table, the figures and the report. Nothing here knows an algorithm."""
