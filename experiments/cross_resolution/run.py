"""Tables 1 and 2 of the MRSVD paper: TNO with the infrared shrunk by 4. Also the sweep over the number of levels."""

import csv
import os
import statistics
import sys
from functools import partial
from pathlib import Path

import emberfuse
from emberfuse.classical.degradation import matlab_resize
from emberfuse.evaluation.datasets import list_pairs
from emberfuse.evaluation.results import Trial
from emberfuse.evaluation.rows import MethodRow
from emberfuse.evaluation.scoring import Scoring
from emberfuse.evaluation.text_files import write_csv
from emberfuse.io.images import read_picture
from emberfuse.methods import all_methods
from emberfuse.options import Options
from emberfuse.prepare.planes import luma, to_levels, to_plane
from experiments.timing import side_by_side

HERE = Path(__file__).parent
TNO = Path(os.environ.get("EMBERFUSE_DATA", "data")) / "tno"
SHRINK = 4
KEYS = ("PSNR", "SSIM", "Q", "L", "N")
PRINTED = {row["method"]: row for row in csv.DictReader((HERE / "printed.csv").read_text().splitlines())}
METHODS = [name for name in (*PRINTED, "max") if name in all_methods()]


def score(variants: dict[str, Options], upscaler: str) -> list[dict]:
    """Mean scores against each infrared, by the scoring that `python -m src.eval shrink=4` runs."""
    rows = [MethodRow(options, label) for label, options in variants.items()]
    scoring = Scoring(rows, Trial("tno", str(TNO)), Options(upscaler=upscaler), SHRINK, KEYS)
    list(scoring.run(list_pairs("tno", TNO)))
    return [
        {"method": row.entrant.label, "upscaler": upscaler, "infrared": reference, "pairs": len(result.pairs)}
        | {key: round(statistics.mean(scores[key] for scores in result.pairs.values()), 3) for key in KEYS}
        for row in rows
        for reference, result in zip(("upscaled", "true"), scoring.results[row], strict=True)
    ]


def table1() -> list[dict]:
    methods = {name: Options(name) for name in METHODS}
    measured = sorted(score(methods, "mdsnet") + score(methods, "bicubic"), key=lambda record: record["method"])
    return [
        record | {f"printed_{key}": PRINTED.get(record["method"], {}).get(key) for key in KEYS} for record in measured
    ]


def levels() -> list[dict]:
    variants = {f"{count} levels": Options("mrsvd", settings={"levels": count}) for count in range(1, 7)}
    return score(variants | {"2 levels, literal": Options("mrsvd", settings={"literal": True})}, "mdsnet")


def table2() -> list[dict]:
    """Seconds from arrays to the picture, upscaling included, as the mean over every second pair."""
    fusers = {
        f"{name} {upscaler}": emberfuse.load(name, align="fit", upscaler=upscaler)
        for name in METHODS
        for upscaler in ("mdsnet", "bicubic")
    }
    times = []
    for pair in list_pairs("tno", TNO)[::2]:
        ir, vis = (luma(read_picture(path).pixels) for path in (pair.ir, pair.vis))
        small = to_levels(matlab_resize(to_plane(ir), (round(ir.shape[0] / SHRINK), round(ir.shape[1] / SHRINK))))
        times.append(side_by_side({job: partial(fuser, ir=small, vis=vis) for job, fuser in fusers.items()}, rounds=1))
    return [
        {
            "method": fuser.method.name,
            "upscaler": fuser.options.upscaler,
            "seconds": round(statistics.mean(seconds[job] for seconds in times), 4),
            "printed_seconds": PRINTED.get(fuser.method.name, {}).get("seconds"),
        }
        for job, fuser in fusers.items()
    ]


if __name__ == "__main__":
    for measure in (table1, levels, table2):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table = HERE / f"{measure.__name__}.csv"
            write_csv(table, measure())
            print(table.read_text())
