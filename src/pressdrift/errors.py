"""The one error class for mistakes that a user can put right."""


class UserError(Exception):
    """A mistake in a config or an input. The message is one line: what, where, and the remedy."""
