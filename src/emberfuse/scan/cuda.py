"""The fused kernels of `mamba-ssm` and `causal-conv1d`, which the `cuda` extra installs."""

import importlib
import importlib.util
import logging
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from torch import Tensor

CONV_WIDTHS = (2, 3, 4)

logger = logging.getLogger(__name__)


class Kernels(NamedTuple):
    selective_scan_fn: Callable[..., Tensor]
    causal_conv1d_fn: Callable[..., Tensor]


@cache
def load_kernels() -> Kernels | None:
    """The kernels, or `None` where they are absent. Ones that are installed but do not load are reported once."""
    if importlib.util.find_spec("mamba_ssm") is None:
        return None
    try:
        # The Python packages can import even when their compiled parts cannot.
        importlib.import_module("selective_scan_cuda")
        importlib.import_module("causal_conv1d_cuda")
        return Kernels(
            importlib.import_module("mamba_ssm.ops.selective_scan_interface").selective_scan_fn,
            importlib.import_module("causal_conv1d").causal_conv1d_fn,
        )
    except (ImportError, OSError, RuntimeError) as error:
        logger.warning(
            "mamba-ssm is installed but its kernels do not load (%s), so the portable scan runs instead. "
            "Reinstall mamba-ssm and causal-conv1d for this PyTorch with --no-build-isolation --no-cache-dir.",
            error,
        )
        return None


def _kernels() -> Kernels:
    kernels = load_kernels()
    if kernels is None:
        raise RuntimeError("The fused kernels are not loaded")
    return kernels


def scan(u: Tensor, delta: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """See `emberfuse.scan.selective_scan`. The kernel wants one dtype for the sequences, and float32 weights."""
    u, delta, B, C = (sequence.to(u.dtype).contiguous() for sequence in (u, delta, B, C))
    return _kernels().selective_scan_fn(u, delta, A.float().contiguous(), B, C, D.float().contiguous())


def causal_conv(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """See `emberfuse.scan.causal_conv`."""
    return _kernels().causal_conv1d_fn(x.contiguous(), weight, bias, activation="silu")
