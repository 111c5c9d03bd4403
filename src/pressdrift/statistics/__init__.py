"""From scores to the papers' statistics, as published."""
