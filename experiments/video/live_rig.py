"""A live rig in a process of its own, so that its memory is the stream's: 160×120 16-bit with 1280×720 colour.

The frames are made from a pair of clips, one at a time and outside the timing, as cameras would hand them over.
"""

import json
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import emberfuse
from emberfuse.io.video.clips import match_by_time
from emberfuse.io.video.reading import VideoFile

ROUNDS = 4


def camera_frames(ir_path: Path, vis_path: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The infrared sees the full height and three quarters of the width of the colour picture."""
    clips = [VideoFile(path, emberfuse.Options.max_megapixels) for path in (ir_path, vis_path)]
    for _ in range(ROUNDS):
        for ir, vis in match_by_time(*clips):
            heat = cv2.resize(ir.load()[60:420, 80:560].astype(np.float32), (160, 120), interpolation=cv2.INTER_AREA)
            yield (7900 + 2.5 * heat).astype(np.uint16), cv2.resize(vis.load()[60:420, :, ::-1], (1280, 720))


def measure(ir_path: Path, vis_path: Path, method: str) -> dict[str, float]:
    stream, delays = emberfuse.load(method, bgr=True).stream(), []
    for ir, vis in camera_frames(ir_path, vis_path):
        start = time.perf_counter()
        stream(ir=ir, vis=vis)
        delays.append(1000 * (time.perf_counter() - start))
    return {
        "frames a second": 1000 / np.mean(delays),
        "median delay, ms": np.median(delays),
        "99th-percentile delay, ms": np.percentile(delays, 99),
        "first frame with its alignment, ms": delays[0],
        "peak memory, MB": peak_megabytes(),
    }


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])))
