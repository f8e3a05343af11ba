"""One set of pairs: split into training and validation, decoded, cropped and augmented."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emberfuse.errors import InputError
from emberfuse.evaluation.datasets import list_clips, list_folder_pairs, list_pairs
from emberfuse.evaluation.download import download_if_absent
from emberfuse.pair import Plane
from emberfuse.prepare.alignment import spread
from emberfuse.prepare.planes import to_plane
from emberfuse.training.data.cache import Decoded
from emberfuse.training.data.crops import Bytes, random_crop
from emberfuse.training.data.holdout import hold_out, hold_out_end
from emberfuse.training.data.module import Sample
from emberfuse.training.data.reading import read_frames, read_pair
from emberfuse.training.data.synthetic import SCENES, draw_scene

Augment = Callable[[Plane, Plane, np.random.Generator], tuple[Plane, Plane]]
"""Maps (ir, vis, rng) to (ir, vis). For a run to repeat and resume exactly, `rng` must be its only source of chance."""

Pairs = Decoded | Sequence[tuple[Bytes, ...]]


@dataclass
class PairSource:
    """A public set under `root`, the user's folders `ir` and `vis`, or the drawn scenes named `synthetic`."""

    name: str
    root: Path | str = "."
    ir: Path | str | None = None
    vis: Path | str | None = None
    download: bool = False
    split: str = "train"
    zoom: Sequence[float] | None = None
    augment: Augment | None = None

    def load(self) -> None:
        """Find the pairs, and hold some out."""
        if self.download:
            download_if_absent(self.name, self.root)
        self._training, self._held_out = self._split()

    def __len__(self) -> int:
        return len(self._training)

    def draw(self, index: int, crop: int | None, rng: np.random.Generator) -> Sample:
        """A random view of training pair `index`."""
        ir, vis = random_crop(self._training[index], crop, self.zoom, rng)
        if self.augment is not None:
            ir, vis = self.augment(ir, vis, rng)
        return {"ir": ir, "vis": vis}

    def validation_samples(self, most: int | None) -> list[Sample]:
        """Up to `most` of the held-out pairs, whole."""
        indices = range(len(self._held_out))
        pairs = (self._held_out[index] for index in (indices if most is None else spread(indices, most)))
        return [{"ir": to_plane(ir), "vis": to_plane(vis)} for ir, vis in pairs]

    def _split(self) -> tuple[Pairs, Pairs]:
        if self.ir is not None and self.vis is not None:
            files = list_folder_pairs(self.ir, self.vis)
        elif self.name == "synthetic":
            scenes, held_out_scenes = hold_out(range(SCENES))
            return Decoded(scenes, draw_scene), Decoded(held_out_scenes, draw_scene)
        elif self.name == "m3svd":
            return self._split_clips()
        else:
            files = list_pairs(self.name, self.root, self.split)
        training, held_out = hold_out(files)
        return Decoded(training, read_pair), Decoded(held_out, read_pair)

    def _split_clips(self) -> tuple[Pairs, Pairs]:
        clips = [hold_out_end(read_frames(files)) for files in list_clips(self.root, self.split)]
        if not clips:
            raise InputError(f"{self.root}: holds no {self.split} clips. Put MP4 files with equal names in ir/ and vi/")
        return [pair for training, _ in clips for pair in training], [
            pair for _, held_out in clips for pair in held_out
        ]
