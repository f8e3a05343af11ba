"""Move a PyTorch network to and from a safetensors file."""

from pathlib import Path
from pkgutil import resolve_name

import safetensors.torch
from torch import nn

from emberfuse.errors import InputError
from emberfuse.weights import Header, read_header, require_method


def serialise(network: nn.Module, header: Header) -> bytes:
    """The content of a weights file."""
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in network.state_dict().items()}
    return safetensors.torch.save(tensors, header.to_metadata())


def load_network(method: str, network_class: str, path: Path) -> nn.Module:
    """Build `module:Class` with the settings in the file, and give it the file's tensors, in evaluation mode."""
    header = read_header(path)
    require_method(header, method, path)
    tensors = safetensors.torch.load_file(path)
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(f"{path}: holds weights that are not finite. Use an earlier checkpoint of the run")
    try:
        network = resolve_name(network_class)(**header.settings)
        network.load_state_dict(tensors)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{path}: its settings or tensors do not fit the {method!r} network. Train it again") from None
    return network.eval()
