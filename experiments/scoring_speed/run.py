"""The eight common metrics, timed against plain forms and, where it is installed, the package `fusion-metrics`."""

import importlib.util
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from emberfuse.evaluation.text_files import write_csv
from emberfuse.metrics import reference, score_planes
from experiments.timing import side_by_side

EIGHT = ("EN", "SD", "SF", "MI", "SCD", "VIF", "Qabf", "SSIM")
PACKAGE_NAMES = {
    "EN": "Q_En",
    "SD": "Q_CI",
    "SF": "SF",
    "MI": "Q_MI",
    "SCD": "Q_SCD",
    "VIF": "VIF_Sheikh",
    "Qabf": "Q_ABF",
}
"""The package's SSIM is the multi-scale one, so it is left out on both sides."""
ROUNDS_BY_SHAPE = {(128, 128): 9, (480, 640): 5, (1024, 1280): 1}


def time_peers(shape: tuple[int, int], rounds: int) -> dict[str, tuple[float, float]]:
    """By peer: its seconds, and ours for the same metrics."""
    rng = np.random.default_rng(0)
    ir, vis = (cv2.GaussianBlur(rng.integers(0, 256, shape, np.uint8), (0, 0), sigma) for sigma in (3, 1))
    planes = ir, vis, np.maximum(ir, vis)
    floats = [plane.astype(float) for plane in planes]
    peers = {
        "plain form": (partial(reference.common_scores, *floats), EIGHT),
        "plain form with separable windows": (
            partial(reference.common_scores, *floats, reference.blur_separably),
            EIGHT,
        ),
    }
    if importlib.util.find_spec("fusion_metrics"):
        import fusion_metrics

        peers["fusion-metrics"] = partial(fusion_metrics.evaluate, *planes, list(PACKAGE_NAMES.values())), PACKAGE_NAMES
    times = {}
    for name, (peer, keys) in peers.items():
        seconds = side_by_side({"peer": peer, "ours": partial(score_planes, *planes, keys)}, rounds)
        times[name] = seconds["peer"], seconds["ours"]
    return times


def main() -> None:
    cv2.setNumThreads(1)  # The peers use one core.
    rows = [
        {
            "size": f"{shape[1]}x{shape[0]}",
            "peer": name,
            "peer_ms": peer * 1e3,
            "our_ms": ours * 1e3,
            "ratio": peer / ours,
        }
        for shape, rounds in ROUNDS_BY_SHAPE.items()
        for name, (peer, ours) in time_peers(shape, rounds).items()
    ]
    path = Path(__file__).with_name("results.csv")
    write_csv(path, rows)
    print(path.read_text())


if __name__ == "__main__":
    main()
