"""The HTML report: one page with its styles, scripts and numbers inside, which loads pictures only when shown."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from emberfuse.evaluation.results import Result
from emberfuse.evaluation.summary import Table
from emberfuse.evaluation.tables import legend
from emberfuse.evaluation.text_files import write_text

PARTS = Path(__file__).parent
SCRIPTS = ("state.js", "table.js", "plots.js", "viewer.js")


def write_report(
    path: Path, table: Table, results: Sequence[Result], folders: Sequence[tuple[str, Path]], faults: int
) -> None:
    """Write the page for `table`, which summarises `results`.

    `folders` holds the label and the folder, below the page's, of each pair's `<name>.png`: first for the two
    sources, then for each result. `faults` counts the inputs that gave no score.
    """
    names = table.names
    panels = [{"label": label, "folder": _url(folder.relative_to(path.parent).as_posix())} for label, folder in folders]
    content: dict[str, Any] = {
        "columns": [asdict(column) for column in table.columns],
        "legend": legend(table),
        "faults": faults,
        "pairs": [{"name": name, "file": _url(f"{name}.png")} for name in names],
        "sources": panels[:2],
        "methods": [
            panel
            | {
                "seenData": line.seen_data,
                "seconds": line.seconds,
                "cells": {key: asdict(cell) | {"ties": cell.ties_with_best} for key, cell in line.cells.items()},
                "values": {key: [_short(result.pairs[name].get(key)) for name in names] for key in line.cells},
            }
            for panel, line, result in zip(panels[2:], table.lines, results, strict=True)
        ],
    }
    # With no "<" left in it, no name can end the script element that holds the data.
    data = json.dumps(content, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    page = _read("page.html").format(style=_read("style.css"), data=data, script="\n".join(map(_read, SCRIPTS)))
    write_text(path, page)


def _read(name: str) -> str:
    return (PARTS / name).read_text(encoding="utf-8")


def _url(path: str) -> str:
    return quote(os.fsencode(path))


def _short(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
