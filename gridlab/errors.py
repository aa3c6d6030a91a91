"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that gridlab cannot use. The message names the cause and the cure, in plain text."""
