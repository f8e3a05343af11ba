"""The speed of `mamba` and `lite` through the Python API, beside their peers, and the scan's share of training."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import cv2
import torch

import emberfuse
from emberfuse.demo import draw_night_scene
from emberfuse.evaluation.text_files import write_csv
from emberfuse.networks import vim
from emberfuse.networks.mamba import MambaFusion
from emberfuse.scan import reference
from experiments.timing import IFCNN, MMDRFuse, eager_job, side_by_side

RESULTS = Path(__file__).with_name("results.csv")
THREADS = 2

Job = Callable[[], object]


def fusing(method: str, width: int = 640, height: int = 480, colour: bool = False, weights: Path | None = None) -> Job:
    ir, vis = (cv2.resize(picture, (width, height)) for picture in draw_night_scene())
    vis = vis if colour else cv2.cvtColor(vis, cv2.COLOR_RGB2GRAY)
    return partial(emberfuse.load(method, weights=weights, threads=THREADS), ir=ir, vis=vis)


def with_scan(scan: Callable[..., torch.Tensor], job: Job) -> Job:
    return mock.patch.object(vim, "selective_scan", scan)(lambda: job())


def training_step() -> Job:
    network = MambaFusion().to(memory_format=torch.channels_last)
    ir, vis = torch.rand(2, 4, 1, 128, 128)
    return lambda: network(ir, vis).sum().backward()


def compare(seconds: dict[str, float], job: str, peer: str, target: float | None = None, work: float = 1) -> dict:
    """`work` is how many times the peer's pixels the job has."""
    ratio = seconds[peer] * work / seconds[job]
    outcome = "" if target is None else "met" if ratio >= target else "unmet"
    times = {"ms": round(1000 * seconds[job], 2), "peer": peer, "peer_ms": round(1000 * seconds[peer], 2)}
    return {"job": job, **times, "times_as_fast": round(ratio, 2), "target": target or "", "outcome": outcome}


def main() -> None:
    torch.set_num_threads(THREADS)
    large = {
        "mamba": fusing("mamba"),
        "IFCNN, eager": eager_job(IFCNN()),
        "mamba, eager with the reference scan": with_scan(reference.scan, eager_job(MambaFusion())),
        "mamba, 1280×1024": fusing("mamba", 1280, 1024),
    }
    small = {
        "lite, grey": fusing("lite"),
        "lite, colour": fusing("lite", colour=True),
        "MMDRFuse, eager": eager_job(MMDRFuse()),
        "lite, 1280×1024": fusing("lite", 1280, 1024),
    }
    step = training_step()
    steps = {"training step": step, "training step with no scan at all": with_scan(lambda u, *_: u, step)}
    seconds = side_by_side(small, rounds=10, repeats=20) | side_by_side(large, rounds=7) | side_by_side(steps)
    growth = 1280 * 1024 / (640 * 480)
    records = [
        compare(seconds, "mamba", "IFCNN, eager", 2),
        compare(seconds, "mamba", "mamba, eager with the reference scan", 4),
        compare(seconds, "mamba, 1280×1024", "mamba", round(1 / 1.3, 2), growth),
        compare(seconds, "lite, grey", "MMDRFuse, eager", 2),
        compare(seconds, "lite, colour", "MMDRFuse, eager", 1),
        compare(seconds, "lite, grey", "IFCNN, eager"),
        compare(seconds, "lite, 1280×1024", "lite, grey", work=growth),
        compare(seconds, "training step with no scan at all", "training step"),
    ]
    write_csv(RESULTS, records)
    print(RESULTS.read_text())


if __name__ == "__main__":
    main()
