"""The error that a person can put right."""


class BadInputError(Exception):
    """Its message names the file, line or key, the cause and the cure. A command exits 2 on it."""
