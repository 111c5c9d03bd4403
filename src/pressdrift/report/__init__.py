"""From a finished study to pages that a historian can read, check and cite."""
