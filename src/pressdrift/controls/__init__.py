"""From scores to findings that have been tested against noise."""
