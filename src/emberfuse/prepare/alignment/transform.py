"""Where the infrared lies in the visible picture, and the file that stores it."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from emberfuse.errors import InputError
from emberfuse.prepare.alignment.geometry import Matrix, Shape, corner_distance, corners, project, stretch

FORMAT_VERSION = 1
CONFIDENT = 0.5


@dataclass(frozen=True, eq=False)
class Alignment:
    """A transform from infrared to visible pixel coordinates, for pictures of two given shapes (H, W)."""

    matrix: Matrix
    ir_shape: Shape
    vis_shape: Shape
    confidence: float = 1.0
    """From 0 to 1. Only an estimate has less than 1."""

    def __post_init__(self) -> None:
        matrix = np.array(self.matrix, np.float64)
        if matrix.shape != (3, 3) or not np.isfinite(matrix).all():
            raise InputError("the matrix must hold 3×3 finite numbers")
        depths = corners(self.ir_shape) @ matrix[2, :2] + matrix[2, 2]
        if depths.min() * depths.max() <= 0 or np.linalg.det(matrix) == 0:
            raise InputError("the transform folds or flattens the infrared picture")
        matrix /= matrix[2, 2]
        outline = project(matrix, corners(self.ir_shape)).astype(np.float32)
        shared_area, _ = cv2.intersectConvexConvex(outline, corners(self.vis_shape).astype(np.float32))
        if not shared_area > 0.5:
            raise InputError("the transform puts the infrared outside the visible picture")
        matrix.flags.writeable = False
        object.__setattr__(self, "matrix", matrix)

    @property
    def confident(self) -> bool:
        return self.confidence >= CONFIDENT

    @property
    def is_plain_fit(self) -> bool:
        """Whether the infrared is merely stretched to the visible size."""
        return corner_distance(self.matrix, stretch(self.ir_shape, self.vis_shape), self.ir_shape) < 0.01

    def for_shapes(self, ir_shape: Shape, vis_shape: Shape) -> "Alignment":
        """The same alignment for the same two views at other resolutions."""
        if (ir_shape, vis_shape) == (self.ir_shape, self.vis_shape):
            return self
        if not (_same_proportions(ir_shape, self.ir_shape) and _same_proportions(vis_shape, self.vis_shape)):
            raise InputError(
                f"the alignment is for {_describe(self.ir_shape, self.vis_shape)}, but these are "
                f"{_describe(ir_shape, vis_shape)}. Make one for these pictures with `emberfuse align`"
            )
        matrix = stretch(self.vis_shape, vis_shape) @ self.matrix @ stretch(ir_shape, self.ir_shape)
        return Alignment(matrix, ir_shape, vis_shape, self.confidence)

    def to_json(self) -> str:
        """The text of an alignment file."""
        fields = {
            "format_version": FORMAT_VERSION,
            "matrix": self.matrix.tolist(),
            "confidence": round(self.confidence, 3),
            "ir_size": {"width": self.ir_shape[1], "height": self.ir_shape[0]},
            "vis_size": {"width": self.vis_shape[1], "height": self.vis_shape[0]},
        }
        return json.dumps(fields, indent=2) + "\n"


def plain_fit(ir_shape: Shape, vis_shape: Shape, confidence: float = 1.0) -> Alignment:
    """Both pictures show the same view."""
    return Alignment(stretch(ir_shape, vis_shape), ir_shape, vis_shape, confidence)


def load_alignment(path: Path) -> Alignment:
    """Read a file that holds the text of `Alignment.to_json`."""
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError(f"its format, version {fields['format_version']}, is newer. Upgrade emberfuse to read it")
        ir_shape, vis_shape = (_read_shape(fields[key]) for key in ("ir_size", "vis_size"))
        return Alignment(fields["matrix"], ir_shape, vis_shape, float(fields.get("confidence", 1)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. --align takes auto, on, fit or an alignment file") from error
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not an alignment file ({cause}). Make one with `emberfuse align`") from error


def _read_shape(size: dict[str, int]) -> Shape:
    shape = int(size["height"]), int(size["width"])
    if min(shape) < 1:
        raise ValueError("a size is not positive")
    return shape


def _same_proportions(first: Shape, second: Shape) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) < 0.01


def _describe(ir_shape: Shape, vis_shape: Shape) -> str:
    return f"{ir_shape[1]}×{ir_shape[0]} infrared with {vis_shape[1]}×{vis_shape[0]} visible"
