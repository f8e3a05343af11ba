"""Write text and CSV files whole, or not at all."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from emberfuse.io.safe_write import write_bytes

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Write UTF-8. A file name in another encoding keeps its stray bytes as escapes."""
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_csv(path: Path, records: Sequence[Mapping[str, object]]) -> None:
    """Write a column for each key that occurs. `None` is an empty cell, and no text becomes a formula."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for record in records for key in record)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
    write_text(path, text.getvalue())


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
