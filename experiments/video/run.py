"""Measure video: speed from file to file, a live rig, and flicker. All use M3SVD's test clip."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

import emberfuse
from emberfuse.evaluation.datasets import PairFiles, list_clips
from emberfuse.evaluation.text_files import write_csv
from emberfuse.io.video.reading import VideoFile
from emberfuse.io.video.writing import ENCODER_OPTIONS, write_video
from emberfuse.pipeline.clip_pair import ClipPair
from emberfuse.pipeline.workers import read_ahead, usable_cores
from emberfuse.prepare.planes import luma

DATA = Path(os.environ.get("EMBERFUSE_DATA", "data"))
BLOCK = 32
ALLOWED_FLICKER = 0.5


def transcode(clips: PairFiles, output: Path, options: dict[str, str]) -> None:
    """A plain PyAV loop on FFmpeg's own threads: decode both clips to arrays, and encode the visible one."""
    with av.open(str(clips.ir)) as ir, av.open(str(clips.vis)) as vis, av.open(str(output), "w") as container:
        for source in (ir, vis):
            source.streams.video[0].codec_context.thread_type = "AUTO"
        stream = container.add_stream("libx264", vis.streams.video[0].average_rate, options)
        encoder, decoder = stream.codec_context, vis.streams.video[0].codec_context
        encoder.width, encoder.height = decoder.width, decoder.height
        encoder.thread_type, encoder.thread_count = "FRAME", usable_cores()
        for heat, frame in zip(ir.decode(video=0), vis.decode(video=0), strict=False):
            heat.to_ndarray(format="gray")
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24"), "rgb24")))
        container.mux(stream.encode(None))


def read_and_write(clips: PairFiles, output: Path) -> None:
    """Our own decoding and encoding, with the visible frame in place of the fused one."""
    pair = ClipPair(clips.ir, clips.vis, emberfuse.Options(), fps=None)
    frames = ((time, sources.vis.pixels) for time, sources in read_ahead(pair.frames()))
    write_video(output, frames, pair.vis, pair.length, usable_cores())


def file_to_file(clips: PairFiles, method: str, output: Path) -> dict[str, float]:
    """Each run opens the clips and loads the method."""
    from experiments.timing import side_by_side

    plain = output.with_stem("plain")
    jobs = {
        "fused": lambda: emberfuse.fuse_files(ir=clips.ir, vis=clips.vis, output=output, method=method, overwrite=True),
        "our decoding and encoding alone": lambda: read_and_write(clips, plain),
        "a plain PyAV loop, same encoder settings": lambda: transcode(clips, plain, ENCODER_OPTIONS),
        "a plain PyAV loop, default settings": lambda: transcode(clips, plain, {}),
    }
    seconds = side_by_side(jobs, rounds=3)
    fused = seconds.pop("fused")
    ratios = {f"time over {job}": fused / other for job, other in seconds.items()}
    return {"frames a second": len(_open(clips.vis).times) / fused, **ratios}


def live_rig(clips: PairFiles, method: str) -> dict[str, float]:
    command = [sys.executable, "-m", "experiments.video.live_rig", clips.ir, clips.vis, method]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def flicker(clips: PairFiles, fused: Path) -> dict[str, float]:
    """How much more each block's brightness changes from frame to frame than in the livelier source."""
    excess = _block_changes(fused) - np.maximum(_block_changes(clips.ir), _block_changes(clips.vis))
    return {
        "largest excess, levels": float(excess.max()),
        f"blocks of {excess.size} beyond {ALLOWED_FLICKER}": int((excess > ALLOWED_FLICKER).sum()),
    }


def _block_changes(path: Path) -> np.ndarray:
    planes = (luma(frame.load()).astype(np.float32) for frame in _open(path).frames())
    means = [cv2.resize(plane, None, fx=1 / BLOCK, fy=1 / BLOCK, interpolation=cv2.INTER_AREA) for plane in planes]
    return np.sqrt(np.mean(np.diff(means, axis=0) ** 2, axis=0))


def _open(path: Path) -> VideoFile:
    return VideoFile(path, emberfuse.Options.max_megapixels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="lite")
    method = parser.parse_args().method
    (clips,) = list_clips(DATA / "m3svd", "test")
    with TemporaryDirectory() as folder:
        fused = Path(folder, "fused.mp4")
        # The rig goes first: Linux passes this process's peak memory on to its child, and timing imports PyTorch.
        parts = {
            "live rig": live_rig(clips, method),
            "file to file": file_to_file(clips, method, fused),
            "flicker": flicker(clips, fused),
        }
    table = Path(__file__).with_name("results.csv")
    write_csv(
        table,
        [
            {"method": method, "job": job, "measure": measure, "value": round(value, 2)}
            for job, figures in parts.items()
            for measure, value in figures.items()
        ],
    )
    print(table.read_text())


if __name__ == "__main__":
    main()
