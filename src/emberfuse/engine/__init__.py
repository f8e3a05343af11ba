"""Run a network on arrays: an ONNX graph on a CPU, or PyTorch for a user's weights and for GPUs."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from emberfuse.errors import UsageError, require_train_extra
from emberfuse.weights import SHIPPED, is_graph, require_file

RunNetwork = Callable[..., NDArray[np.float32]]
"""Takes the arguments of the network's `forward` as float32 arrays. Safe to call from several threads."""


def open_network(
    method: str,
    network_class: str,
    weights: Path | None = None,
    device: str = "cpu",
    threads: int | None = None,
    shipped_name: str | None = None,
    multiple: int = 1,
    single_threaded: bool = False,
) -> RunNetwork:
    """Open `weights`, or else the shipped ones called `shipped_name`, which defaults to the method's name.

    The result takes any size, whatever `multiple` the network needs, and gives values in [0, 1]. The graph of a
    `single_threaded` network runs on one thread.
    """
    if weights is None:
        weights = SHIPPED / f"{shipped_name or method}{'.onnx' if device == 'cpu' else '.safetensors'}"
        if not weights.exists():
            raise UsageError(f"No weights ship for {method!r}. Train some, and give them with --weights")
    require_file(weights)
    if is_graph(weights):
        if device != "cpu":
            raise UsageError(f"{weights}: a graph runs on the CPU only. For {device}, give the safetensors file")
        from emberfuse.engine.graph import open_graph

        return open_graph(method, weights, 1 if single_threaded else threads, multiple)
    require_train_extra("Running safetensors weights, or on a GPU,")
    from emberfuse.engine.eager import open_eager

    return open_eager(method, network_class, weights, device, threads, multiple)
