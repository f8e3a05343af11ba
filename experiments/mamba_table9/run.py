"""The Mamba paper's Table 9: parameters, multiply-adds and time for one pair of 640×480."""

from functools import partial
from pathlib import Path

import numpy as np

from emberfuse.evaluation.rows import MethodRow
from emberfuse.evaluation.tables import markdown_grid
from emberfuse.evaluation.text_files import write_csv
from emberfuse.options import Options
from emberfuse.training.cost import HEIGHT, WIDTH, count_cost, count_network
from experiments.mamba_tables import read_arguments, report
from experiments.timing import IFCNN, eager_job, side_by_side

COLUMNS = ("Parameters (M)", "Multiply-adds (G)", "Time (s)", "Time / IFCNN's")
STYLES = (".4f", ".2f", ".4f", ".4f")
PRINTED = {
    "IFCNN": (0.0836, 39.93, 0.201),
    "U2Fusion": (0.6592, 405.17, 0.361),
    "SwinFusion": (0.9737, 292.53, 1.467),
    "MFEIF": (0.1581, 25.36, 1.423),
    "RCGAN": (0.1137, 45.60, 0.238),
    "The paper's network": (0.1261, 50.88, 0.392),
}
PEER = "IFCNN's layers, eager"
SIZE_TOLERANCE = 0.05


def main() -> None:
    ir, vis = np.random.default_rng(0).integers(0, 256, (2, HEIGHT, WIDTH), np.uint8)
    costs: dict[str, tuple[int | None, int | None]] = {PEER: count_network(IFCNN().eval())}
    jobs = {PEER: eager_job(IFCNN())}
    for method in read_arguments(__doc__).methods:
        row = MethodRow(Options(method))
        costs[method] = count_cost(row.fuser.method, row.weights)
        jobs[method] = partial(row.fuser, ir=ir, vis=vis)
    seconds = side_by_side(jobs)

    lines = {f"{name}, printed": (*row, row[2] / PRINTED["IFCNN"][2]) for name, row in PRINTED.items()}
    for name, (parameters, multiply_adds) in costs.items():
        size = (None, None) if parameters is None else (parameters / 1e6, multiply_adds / 1e9)
        lines[name] = (*size, seconds[name], seconds[name] / seconds[PEER])
    folder = Path(__file__).parent
    write_csv(
        folder / "results.csv", [{"method": name, **dict(zip(COLUMNS, lines[name], strict=True))} for name in lines]
    )
    grid = [
        [name, *("–" if value is None else format(value, style) for value, style in zip(row, STYLES, strict=True))]
        for name, row in lines.items()
    ]
    sections = [markdown_grid([["Method", *COLUMNS], *grid])]
    if "mamba" in lines:
        gap = lines["mamba"][0] / PRINTED["The paper's network"][0] - 1
        outcome = "met" if abs(gap) <= SIZE_TOLERANCE else "**unmet**"
        sections.append(
            f"`mamba` has {gap:+.1%} parameters against the paper. Within {SIZE_TOLERANCE:.0%}: {outcome}.\n"
        )
    report(folder, sections)


if __name__ == "__main__":
    main()
