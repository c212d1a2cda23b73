"""What people should know of how their file was read."""

from core.errors import Refusal


class Note(Refusal):
    """Worded and translated as a refusal is, but shown beside the answer, and never raised."""
