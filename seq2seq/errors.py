"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message names the cause, and the commands print it without a traceback."""
