"""Read training material as 8-bit planes, by the same road that fusing takes."""

from emberfuse.errors import InputError
from emberfuse.evaluation.datasets import PairFiles
from emberfuse.io.images import Source, read_picture
from emberfuse.io.video.reading import VideoFile
from emberfuse.networks.vim import PATCH
from emberfuse.options import Options
from emberfuse.pipeline.preparation import Preparer
from emberfuse.prepare.alignment import spread
from emberfuse.prepare.planes import luma, to_levels
from emberfuse.prepare.visible import apply_white, estimate_white
from emberfuse.training.data.crops import Bytes

FRAMES_PER_CLIP = 128


def read_pair(files: PairFiles) -> tuple[Bytes, Bytes]:
    """The infrared at the visible size, and the visible luma."""
    pair = Preparer(Options(align="fit", upscaler="bicubic", reduce=False)).prepare(files.ir, files.vis).pair
    if min(pair.vis.shape) < PATCH:
        raise InputError(f"{files.vis}: is under {PATCH} pixels on a side, too small to train on. Remove the pair")
    return to_levels(pair.ir), to_levels(pair.vis)


def read_photograph(source: Source) -> Bytes:
    """The luma of a photograph or a frame."""
    picture = read_picture(source)
    return luma(apply_white(picture.pixels, estimate_white(picture)))


def read_frames(files: PairFiles) -> list[tuple[Bytes, Bytes]]:
    """Frames spread over a pair of clips that were recorded in step."""
    ir_clip, vis_clip = (VideoFile(path, Options.max_megapixels) for path in (files.ir, files.vis))
    wanted = set(spread(range(len(vis_clip.times)), FRAMES_PER_CLIP))
    frames = enumerate(zip(ir_clip.frames(), vis_clip.frames(), strict=False))
    return [(read_photograph(ir.load()), read_photograph(vis.load())) for index, (ir, vis) in frames if index in wanted]
