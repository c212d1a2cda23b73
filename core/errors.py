"""The one error that is meant for people."""


class Refusal(Exception):
    """A request that cannot be met. The page, the API and the command show the message as it is."""
