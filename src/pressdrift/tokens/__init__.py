"""From documents to a store of token ids."""
