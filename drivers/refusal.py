"""The error that a person is meant to read."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause and, where it can, the cure; no traceback goes with it."""
