"""Measure how the press described social groups, and how that changed."""
