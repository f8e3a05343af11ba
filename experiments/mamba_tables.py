"""What the Mamba paper's tables share: our methods, scored in our conventions and in the paper's."""

import argparse
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from skimage.metrics import structural_similarity
from tqdm import tqdm

from emberfuse.evaluation.datasets import list_pairs
from emberfuse.evaluation.results import Trial
from emberfuse.evaluation.rows import MethodRow
from emberfuse.evaluation.scoring import Scoring, picture_path
from emberfuse.evaluation.summary import Table, summarise
from emberfuse.evaluation.tables import markdown, markdown_grid, records
from emberfuse.evaluation.text_files import write_csv, write_text
from emberfuse.io.images import read_picture
from emberfuse.metrics import Grey
from emberfuse.options import Options
from emberfuse.prepare.alignment import spread
from emberfuse.prepare.planes import luma

KEYS = ("EN", "SD", "SF", "MI", "SCD", "VIF", "Qabf", "SSIM")
OUR_METHODS = ["mamba", "lite", "max", "mean"]

Figures = dict[str, Sequence[float]]
"""By method, a figure for each of `KEYS`."""


class Goal(NamedTuple):
    """The least that a method should score, in our conventions."""

    method: str
    kind: str
    """Such as "target" or "aim"."""
    least: dict[str, float]
    data: str | None = None
    """`None` takes the mean over the table's data sets."""


def read_arguments(description: str | None) -> argparse.Namespace:
    """The defaults give the committed table."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--methods", nargs="+", default=OUR_METHODS)
    parser.add_argument("--limit", type=int, help="the most pairs of each set")
    return parser.parse_args()


def score(data: str, methods: Sequence[str | MethodRow], limit: int | None) -> tuple[Table, Figures]:
    """Our table of a data set's test pairs, and the same pictures' figures in the paper's conventions."""
    pairs = list_pairs(data, Path(os.environ.get("EMBERFUSE_DATA", "data"), data))
    pairs = spread(pairs, limit or len(pairs))
    rows = [MethodRow(Options(method)) if isinstance(method, str) else method for method in methods]
    with TemporaryDirectory() as scratch:
        sources = [Path(scratch, side) for side in ("ir", "vis")]
        folders = {row: Path(scratch, str(number)) for number, row in enumerate(rows)}
        scoring = Scoring(rows, Trial(data), Options(), keys=KEYS, folders=folders, source_folders=sources)
        converted = []
        for pair in tqdm(scoring.run(pairs), data, len(pairs), disable=None):
            if scoring.problems:
                raise SystemExit(scoring.problems[0])
            paths = [picture_path(folder, pair.name) for folder in (*sources, *folders.values())]
            ir, vis, *results = (luma(read_picture(path).pixels) for path in paths)
            converted.append([(_overflowing_sf(fused), _narrow_ssim(ir, vis, fused)) for fused in results])
    (table,) = summarise(result for (result,) in scoring.results.values())
    figures: Figures = {}
    for line, (frequency, similarity) in zip(table.lines, np.mean(converted, axis=0), strict=True):
        means = {key: line.cells[key].mean for key in KEYS}
        means |= {"SF": frequency, "MI": means["MI"] * math.log(2), "SSIM": similarity}
        figures[line.entrant.label] = list(means.values())
    return table, figures


def mean_of(tables: Sequence[Table], method: str, key: str) -> float:
    """The mean over data sets of one method's mean."""
    lines = [line for table in tables for line in table.lines if line.entrant.label == method]
    return float(np.mean([line.cells[key].mean for line in lines]))


def publish(folder: Path, printed: Figures, ours: Figures, tables: Sequence[Table], goals: Sequence[Goal]) -> None:
    """Write `table.md`, with `results.csv` in our conventions and `beside_paper.csv` in the paper's."""
    beside = {f"{method}, printed": figures for method, figures in printed.items()} | ours
    write_csv(folder / "results.csv", records(tables))
    write_csv(
        folder / "beside_paper.csv", [{"method": name, **dict(zip(KEYS, beside[name], strict=True))} for name in beside]
    )
    seen = {line.entrant.label for table in tables for line in table.lines if line.seen_data}
    grid = [
        ["Method", *KEYS],
        *([name + "†" * (name in seen), *(f"{figure:.2f}" for figure in figures)] for name, figures in beside.items()),
    ]
    sections = [
        "# In the paper's conventions\n\nMI is in nats, SF overflows at 8 bits, and SSIM has a data range of 2.\n",
        markdown_grid(grid),
        "# In our conventions\n",
        *map(markdown, tables),
    ]
    if outcomes := [row for goal in goals if goal.method in ours for row in _outcomes(goal, tables)]:
        sections += [
            "## Targets\n",
            markdown_grid([["Method, metric and kind", "At least", "Ours", "Outcome"], *outcomes]),
        ]
    report(folder, sections)


def report(folder: Path, sections: Sequence[str]) -> None:
    """Save `table.md`, and print it."""
    write_text(folder / "table.md", "\n".join(sections))
    print("\n".join(sections))


def _outcomes(goal: Goal, tables: Sequence[Table]) -> Iterator[list[str]]:
    chosen = [table for table in tables if goal.data in (None, table.trial.data)]
    for key, least in goal.least.items():
        mean = mean_of(chosen, goal.method, key)
        name = ", ".join(filter(None, (goal.method, goal.data, key, goal.kind)))
        yield [name, f"{least:.3f}", f"{mean:.3f}", "met" if mean >= least else "**unmet**"]


def _overflowing_sf(fused: Grey) -> float:
    """SF with the differences and their squares left in 8 bits."""
    return math.sqrt(sum(np.mean(np.diff(fused, axis=axis) ** 2) for axis in (0, 1)))


def _narrow_ssim(ir: Grey, vis: Grey, fused: Grey) -> float:
    """SSIM as old scikit-image gave it for floats: its default 7×7 box window, and a data range of 2."""
    return (
        sum(structural_similarity(source.astype(float), fused.astype(float), data_range=2) for source in (ir, vis)) / 2
    )
