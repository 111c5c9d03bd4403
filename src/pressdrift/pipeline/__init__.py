"""What the Snakemake rules call: where files go, what is stale, and each job's work."""
