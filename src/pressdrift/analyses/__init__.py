"""Whole analyses: from a study's models and word lists to its tables, by name."""
