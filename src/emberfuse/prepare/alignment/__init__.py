"""Line the infrared up with the visible picture: find the transform, store it and apply it."""

from emberfuse.prepare.alignment.estimate import estimate_alignment
from emberfuse.prepare.alignment.known import CameraRecord, from_camera_record, from_points
from emberfuse.prepare.alignment.policy import RIG_FRAMES, choose_alignment, spread
from emberfuse.prepare.alignment.transform import Alignment, load_alignment, plain_fit
from emberfuse.prepare.alignment.view import InfraredView

__all__ = [
    "RIG_FRAMES",
    "Alignment",
    "CameraRecord",
    "InfraredView",
    "choose_alignment",
    "estimate_alignment",
    "from_camera_record",
    "from_points",
    "load_alignment",
    "plain_fit",
    "spread",
]
