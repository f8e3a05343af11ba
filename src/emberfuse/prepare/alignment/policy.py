"""What `--align` means."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from emberfuse.errors import InputError
from emberfuse.pair import Plane
from emberfuse.prepare.alignment.estimate import estimate_alignment
from emberfuse.prepare.alignment.geometry import Shape
from emberfuse.prepare.alignment.known import from_camera_record
from emberfuse.prepare.alignment.transform import CONFIDENT, Alignment, plain_fit
from emberfuse.prepare.alignment.view import shrink
from emberfuse.prepare.planes import is_blank

Item = TypeVar("Item")

RIG_FRAMES = 12
"""How many frames of a fixed rig go into one estimate."""


def choose_alignment(
    policy: str | Alignment,
    ir_shape: Shape,
    vis_shape: Shape,
    frames: Iterable[tuple[Plane, Plane]],
    record: tuple[float, float, float] | None = None,
) -> Alignment:
    """Follow "auto", "on", "fit" or an alignment. `frames` is read only if an estimate is needed."""
    if isinstance(policy, Alignment):
        return policy.for_shapes(ir_shape, vis_shape)
    if policy == "auto" and record is not None:
        return from_camera_record(record, ir_shape, vis_shape)
    if policy == "fit" or (policy == "auto" and ir_shape == vis_shape):
        return plain_fit(ir_shape, vis_shape)
    telling = (pair for pair in frames if not any(map(_shows_nothing, pair)))
    if (first := next(telling, None)) is None:
        # Nothing can be drawn in the wrong place while one of the cameras is blind.
        return plain_fit(ir_shape, vis_shape, confidence=0)
    alignment = estimate_alignment(chain([first], telling))
    if not alignment.confident and record is not None:
        return from_camera_record(record, ir_shape, vis_shape)
    if not alignment.confident:  # Heat drawn in the wrong place is worse than no picture.
        raise InputError(
            f"the pictures could not be lined up (confidence {alignment.confidence:.2f}, below {CONFIDENT}). "
            "If both show the same view, use --align fit; otherwise give matching points to `emberfuse align --point`"
        )
    return alignment


def spread(items: Sequence[Item], count: int = RIG_FRAMES) -> list[Item]:
    """At most `count` items, evenly spaced from the first to the last."""
    return [items[index] for index in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _shows_nothing(plane: Plane) -> bool:
    """Whether a picture shows nothing but noise, as behind a lens cap or a shutter."""
    return is_blank(shrink(plane, (12, 16)))
