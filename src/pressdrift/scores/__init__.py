"""From one model and word lists to scores. No score compares vectors across models."""
