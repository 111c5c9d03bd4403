"""Measure how the press described social groups, and how that changed."""

# Raise it whenever an analysis would give other numbers: a new version reruns them all.
__version__ = "0.6.1"
