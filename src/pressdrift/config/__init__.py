"""The study's config: its schema, its presets and its loader."""
