"""From the token store to word vectors."""
