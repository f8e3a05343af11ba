"""Run a network in PyTorch."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from emberfuse.engine import RunNetwork
from emberfuse.errors import UsageError
from emberfuse.networks.any_size import AnySize
from emberfuse.weights.tensor_file import load_network


def open_eager(
    method: str, network_class: str, path: Path, device: str, threads: int | None, multiple: int
) -> RunNetwork:
    """Load the weights at `path` onto `device`. PyTorch's thread count belongs to the whole process."""
    network = AnySize(load_network(method, network_class, path), multiple)
    try:
        network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    except (RuntimeError, AssertionError, ImportError):
        raise UsageError(f"PyTorch cannot use the device {device!r} here. Try --device cpu") from None
    if threads is not None:
        torch.set_num_threads(threads)

    @torch.inference_mode()
    def run(*arrays: NDArray[np.float32]) -> NDArray[np.float32]:
        return network(*(torch.tensor(array, device=device) for array in arrays)).cpu().numpy()

    return run
