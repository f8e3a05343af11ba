"""The DataModule of MDSNet. Its samples are `{"small", "kernel", "noise", "large"}`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emberfuse.classical.degradation import crop_to_multiple
from emberfuse.errors import InputError
from emberfuse.evaluation.download import download_if_absent
from emberfuse.networks.blur_kernels import NO_BLUR, gaussian_kernel
from emberfuse.prepare.planes import to_plane
from emberfuse.training.data.cache import Decoded
from emberfuse.training.data.crops import random_crop
from emberfuse.training.data.degradations import Degradations
from emberfuse.training.data.module import Sample, SampleModule
from emberfuse.training.data.photo_sets import list_photo_set
from emberfuse.training.data.reading import read_photograph
from emberfuse.training.data.sources import PairSource

VALIDATION_DEGRADATIONS = ((NO_BLUR, 0), (1.6, 5))
"""The blur and noise under which each held-out picture is validated."""


class UpscalingModule(SampleModule):
    """Grey crops of `crop` small pixels a side, from the sets in `root/<name>`, each turned and mirrored at random.

    The sets in `photographs` are pooled, and `held_out` of their pictures are kept for validation. Each crop of them
    is taken at one of the `zooms`. `thermal` gives sets of pairs whose infrared makes up a share of the samples.
    """

    def __init__(
        self,
        scale: int,
        root: str,
        photographs: Sequence[str],
        degradations: Degradations,
        held_out: int,
        thermal: dict[str, float] | None = None,
        bsds_splits: Sequence[str] = ("train", "val", "test"),
        crop: int = 32,
        zooms: Sequence[float] = (1,),
        val_pairs: int | None = None,
        batch_size: int = 8,
        seed: int = 0,
        workers: int | None = None,
        download: bool = False,
    ) -> None:
        super().__init__(batch_size, seed, workers)
        self.scale = scale
        self.root = Path(root).expanduser()
        self.photographs = photographs
        self.degradations = degradations
        self.held_out = held_out
        self.shares = {name: share for name, share in (thermal or {}).items() if share > 0}
        self.thermal = [PairSource(name, self.root / name, download=download) for name in self.shares]
        self.bsds_splits = bsds_splits
        self.side = crop * scale
        self.zooms = zooms
        self.val_pairs = val_pairs
        self.download = download
        self.trained_on = (*photographs, *self.shares)

    def load(self) -> None:
        if self.download:
            for name in self.photographs:
                download_if_absent(name, self.root / name)
        paths = [path for name in self.photographs for path in list_photo_set(name, self.root / name, self.bsds_splits)]
        if len(paths) <= self.held_out:
            raise InputError(f"{self.root}: has {len(paths)} photographs, so lower data.held_out from {self.held_out}")
        shuffled = [paths[index] for index in np.random.default_rng(0).permutation(len(paths))]
        self._validation = shuffled[: self.held_out]
        self._training = Decoded(shuffled[self.held_out :], _read_planes)
        for source in self.thermal:
            source.load()

    @property
    def epoch_size(self) -> int:
        return len(self._training)

    def draw(self, index: int, rng: np.random.Generator) -> Sample:
        choice = int(np.searchsorted(np.cumsum(list(self.shares.values())), rng.random()))
        if choice < len(self.thermal):
            source = self.thermal[choice]
            large = source.draw(int(rng.integers(len(source))), self.side, rng)["ir"]
        else:
            zoom = self.zooms[int(rng.integers(len(self.zooms)))]
            (large,) = random_crop(self._training[index], self.side, (zoom, zoom), rng)
        large = np.rot90(large.T if rng.integers(2) else large, int(rng.integers(4)))
        return self.degradations.draw(np.ascontiguousarray(large), self.scale, rng)

    def validation_samples(self) -> Sequence[Sample]:
        pictures = [to_plane(read_photograph(path)) for path in self._validation[: self.val_pairs]]
        pictures += [pair["ir"] for source in self.thermal for pair in source.validation_samples(self.val_pairs)]
        rng = np.random.default_rng(0)
        return [
            self.degradations.apply(crop_to_multiple(large, self.scale), self.scale, gaussian_kernel(blur), noise, rng)
            for large in pictures
            for blur, noise in VALIDATION_DEGRADATIONS
        ]


def _read_planes(path: Path) -> tuple[np.ndarray]:
    return (read_photograph(path),)
