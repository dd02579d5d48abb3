"""The one exception that the engine raises on purpose."""


class InputError(ValueError):
    """A refusal of a user's input. The message names the cause, in one plain line."""
