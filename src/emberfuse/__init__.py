"""Fuse a thermal infrared and a visible image into one picture.

Names are imported on first use, so that the command line's help loads no numeric library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from emberfuse.errors import EmberfuseError, InputError, UsageError

if TYPE_CHECKING:
    from emberfuse.options import Options
    from emberfuse.pipeline.aligning import align
    from emberfuse.pipeline.api import fuse, fuse_files, load, score
    from emberfuse.pipeline.fuser import Fuser
    from emberfuse.pipeline.upscaling import upscale

_MODULE_OF = {
    "Fuser": "pipeline.fuser",
    "Options": "options",
    "align": "pipeline.aligning",
    "fuse": "pipeline.api",
    "fuse_files": "pipeline.api",
    "load": "pipeline.api",
    "score": "pipeline.api",
    "upscale": "pipeline.upscaling",
}

__all__ = [
    "EmberfuseError",
    "Fuser",
    "InputError",
    "Options",
    "UsageError",
    "align",
    "fuse",
    "fuse_files",
    "load",
    "score",
    "upscale",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'emberfuse' has no attribute {name!r}")
    return getattr(import_module(f"emberfuse.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
