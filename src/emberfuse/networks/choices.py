"""Check a network's settings, which arrive as text from configs and weights files."""

from typing import Any, get_args


def require_choice(setting: str, value: str, literal: Any) -> None:
    """Refuse a `value` that the `Literal` type does not list."""
    if value not in get_args(literal):
        raise ValueError(f"{setting} is {value!r}; use one of {', '.join(get_args(literal))}")
