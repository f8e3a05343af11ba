"""Set a validation slice aside. It never depends on a run's seed, so that runs and stages can be compared."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from emberfuse.errors import InputError

T = TypeVar("T")

SHARE = 0.05
MOST_HELD_OUT = 32
CLIP_SHARE = 0.1


def hold_out(items: Sequence[T]) -> tuple[list[T], list[T]]:
    """Split into (training, validation): a twentieth at random, at least one item and at most 32."""
    if len(items) < 2:
        raise InputError(f"Training needs two or more examples, since one is kept for validation; found {len(items)}")
    count = min(max(round(len(items) * SHARE), 1), MOST_HELD_OUT)
    order = np.random.default_rng(0).permutation(len(items))
    return [items[index] for index in sorted(order[count:])], [items[index] for index in order[:count]]


def hold_out_end(frames: Sequence[T]) -> tuple[list[T], list[T]]:
    """Split a clip into (training, validation): its last tenth, after a gap, since neighbouring frames are alike."""
    count = max(round(len(frames) * CLIP_SHARE), 1)
    return list(frames[: -count - count // 2]), list(frames[-count:])
