"""The speed of `mrsvd` and of upscaling, side by side with their peers, and the memory of a large upscaling."""

import tempfile
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import emberfuse
from emberfuse.classical import laplacian, mrsvd
from emberfuse.evaluation.text_files import write_csv
from emberfuse.pair import Pair
from emberfuse.prepare.planes import to_plane
from experiments.processes import EMBERFUSE, measure

HERE = Path(__file__).parent


def picture(height: int, width: int, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    coarse = cv2.resize(rng.uniform(20, 220, (24, 32)), (width, height), interpolation=cv2.INTER_LINEAR)
    return (coarse + rng.uniform(0, 16, (height, width))).astype(np.uint8)


def plain_pyramid(ir: np.ndarray, vis: np.ndarray, levels: int = 4) -> np.ndarray:
    """The usual few lines of OpenCV and NumPy: the larger magnitude wins, with no vote."""
    if levels == 0:
        return (ir + vis) / 2
    enlarge = partial(cv2.pyrUp, dstsize=ir.shape[::-1])
    small_ir, small_vis = cv2.pyrDown(ir), cv2.pyrDown(vis)
    ir_detail, vis_detail = ir - enlarge(small_ir), vis - enlarge(small_vis)
    detail = np.where(np.abs(ir_detail) > np.abs(vis_detail), ir_detail, vis_detail)
    return detail + enlarge(plain_pyramid(small_ir, small_vis, levels - 1))


def record(job: str, seconds: float, peer: str, peer_seconds: float) -> dict:
    milliseconds = {"ms": round(1000 * seconds, 2), "peer": peer, "peer_ms": round(1000 * peer_seconds, 2)}
    return {"job": job, **milliseconds, "share_of_peer": round(seconds / peer_seconds, 3)}


def memory() -> dict:
    """A child's peak counts what it inherits, so this runs before PyTorch is imported."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "ir.png"), Path(folder, "large.png")
        cv2.imwrite(str(source), picture(1024, 1280, 0).astype(np.uint16) + 8000)
        cost = measure(EMBERFUSE, "upscale", source, "-o", output, "--scale", 4)
    job = "emberfuse upscale, 1280×1024 by 4, 16 bits, file to file"
    return {"job": job, "ms": round(1000 * cost.seconds), "peak_MiB": cost.peak_mib}


def speed() -> list[dict]:
    from experiments.timing import IFCNN, eager_job, side_by_side

    records = []
    for height, width in ((480, 640), (1024, 1280)):
        pair = Pair(to_plane(picture(height, width, 0)), to_plane(picture(height, width, 1)))
        peers = {"plain pyramid": partial(plain_pyramid, pair.ir, pair.vis), "laplacian": partial(laplacian.fuse, pair)}
        seconds = side_by_side(peers | {"mrsvd": partial(mrsvd.fuse, pair)}, rounds=20, repeats=5)
        records += [record(f"mrsvd, {width}×{height}", seconds["mrsvd"], peer, seconds[peer]) for peer in peers]

    sources = {"ir": picture(120, 160, 0), "vis": np.dstack([picture(480, 640, seed) for seed in (1, 2, 3)])}
    methods = ("mrsvd", "lite", "mamba")
    jobs = {f"160×120 to 640×480, {name}": partial(emberfuse.load(name, align="fit"), **sources) for name in methods}
    jobs["160×120 by 4, upscaling alone"] = partial(emberfuse.upscale, sources["ir"], 4)
    seconds = side_by_side(jobs | {"IFCNN": eager_job(IFCNN())}, rounds=4, repeats=3)
    return records + [record(job, seconds[job], "eager IFCNN", seconds["IFCNN"]) for job in jobs]


if __name__ == "__main__":
    large = memory()
    write_csv(HERE / "results.csv", [*speed(), large])
    print((HERE / "results.csv").read_text())
