"""Time and memory at 12 and 48 megapixels, and what fusing a reduced pair does to Qabf."""

import os
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from emberfuse.demo import draw_night_scene
from emberfuse.evaluation.datasets import list_pairs
from emberfuse.evaluation.text_files import write_csv
from emberfuse.methods import find_method
from emberfuse.methods.loading import load_method
from emberfuse.metrics import score_planes
from emberfuse.options import Options
from emberfuse.pipeline.preparation import Preparer
from emberfuse.prepare.planes import to_levels
from emberfuse.prepare.reduction import fuse_reduced
from experiments.processes import EMBERFUSE, measure, named_methods

HERE = Path(__file__).parent
DATA = Path(os.environ.get("EMBERFUSE_DATA", "data"))
SIZES = {12: (4000, 3000), 48: (8000, 6000)}
EVERY = {"msrs": 30, "tno": 7, "llvip": 4}
"""Which test pairs of each set are scored."""


def write_inputs(folder: Path) -> None:
    """The demo's scene, enlarged, with the grain of a real sensor."""
    ir, vis = draw_night_scene()
    cv2.imwrite(str(folder / "sensor.png"), 7000 + ir * np.uint16(8))
    for megapixels, size in SIZES.items():
        grain = np.random.default_rng(0).integers(6, size=(*size[::-1], 3), dtype=np.uint8)
        cv2.imwrite(str(folder / f"vis{megapixels}.jpg"), cv2.add(cv2.resize(vis[..., ::-1], size), grain))
        cv2.imwrite(str(folder / f"ir{megapixels}.jpg"), cv2.resize(ir, size))


def costs(methods: list[str]) -> list[dict]:
    records = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:  # In another process, or its memory would count in every peak.
            pool.submit(write_inputs, folder).result()
        for method in methods:
            for megapixels in SIZES:
                for infrared, ir in (("640×480", "sensor.png"), ("full size", f"ir{megapixels}.jpg")):
                    files = ["--ir", folder / ir, "--vis", folder / f"vis{megapixels}.jpg", "-o", folder / "out.jpg"]
                    cost = measure(EMBERFUSE, "fuse", *files, "--overwrite", "--align", "fit", "--method", method)
                    job = {"method": method, "megapixels": megapixels, "infrared": infrared}
                    records.append({**job, "seconds": round(cost.seconds, 2), "peak_MiB": cost.peak_mib})
    return records


def qabf_by_octaves(method: str, data: str) -> dict:
    """The limit on pixels is lowered until the pair is halved none, one, two and three times."""
    fuse, preparer, scores = load_method(find_method(method)), Preparer(Options()), []
    for files in list_pairs(data, DATA / data)[:: EVERY[data]]:
        prepared = preparer.prepare(files.ir, files.vis)
        pair = prepared.pair
        fused = [fuse_reduced(fuse, pair, prepared.ir_at, 2 * pair.vis.size // 4**octaves) for octaves in range(4)]
        scores.append(
            [score_planes(to_levels(pair.ir), prepared.luma, to_levels(plane), ["Qabf"])["Qabf"] for plane in fused]
        )
    direct, *reduced = map(statistics.fmean, zip(*scores, strict=True))
    changes = {f"change_at_1/{2**octaves}": round(score - direct, 3) for octaves, score in enumerate(reduced, 1)}
    return {"method": method, "data": data, "pairs": len(scores), "direct_Qabf": round(direct, 3), **changes}


def main() -> None:
    methods = named_methods("lite", "mamba", "mrsvd")
    write_csv(HERE / "costs.csv", costs(methods))
    write_csv(HERE / "qabf.csv", [qabf_by_octaves(method, data) for method in methods for data in EVERY])
    print((HERE / "costs.csv").read_text(), (HERE / "qabf.csv").read_text(), sep="\n")


if __name__ == "__main__":
    main()
