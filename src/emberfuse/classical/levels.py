"""The limit on the depth of a multi-scale transform."""

from emberfuse.errors import UsageError

MAX_LEVELS = 16
"""By then any picture has shrunk to one pixel."""


def check_levels(levels: int) -> None:
    """Refuse a number of levels that makes no sense."""
    if not 1 <= levels <= MAX_LEVELS:
        raise UsageError(f"levels is {levels!r}. Give a whole number from 1 to {MAX_LEVELS}")
