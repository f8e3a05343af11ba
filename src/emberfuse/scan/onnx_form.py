"""The scan's recurrence as an ONNX `Scan` node, which is right at any length.

A trace of the portable form holds only at the length that it was made with. So while a graph of free size is being
traced, the recurrence becomes a call to a local function, and the exporter inlines `FUNCTION` in its place.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor

DOMAIN = "emberfuse"
FUNCTION = f"""
<domain: "{DOMAIN}", opset_import: ["" : 17]>
Recurrence (decay, drive) => (states) {{
    shape = Shape <start = 1> (drive)
    zeros = ConstantOfShape (shape)
    last, states = Scan <
        num_scan_inputs = 2,
        body = step (previous, decay_now, drive_now) => (state, emitted) {{
            kept = Mul (previous, decay_now)
            state = Add (kept, drive_now)
            emitted = Identity (state)
        }}
    > (zeros, decay, drive)
}}
"""

_wanted = ContextVar("tracing_at_any_length", default=False)


@contextmanager
def at_any_length(wanted: bool = True) -> Iterator[None]:
    """Within this block, scans are traced in this form."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def is_wanted() -> bool:
    """Whether a graph of free size is being traced."""
    return _wanted.get()


class Recurrence(torch.autograd.Function):
    """Stands for the recurrence in a trace, which needs only the shape of its result."""

    @staticmethod
    def forward(context: Any, decay: Tensor, drive: Tensor) -> Tensor:
        return drive.clone()

    @staticmethod
    def symbolic(graph: Any, decay: Any, drive: Any) -> Any:
        return graph.op(f"{DOMAIN}::Recurrence", decay, drive).setType(drive.type())
