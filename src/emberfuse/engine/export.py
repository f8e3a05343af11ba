"""Derive an ONNX graph from a PyTorch network."""

import io
import warnings

import onnx
import torch
from torch import Tensor, nn

from emberfuse.weights import Header

OPSET = 17


class _Clamped(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(*inputs).clamp(0, 1)


def export_graph(network: nn.Module, header: Header, examples: dict[str, Tensor], output: str = "fused") -> bytes:
    """Trace `network` on `examples`, the arguments of its `forward`. Four-dimensional ones get a free size."""
    free_size = {name: {2: "height", 3: "width"} for name, example in examples.items() if example.ndim == 4}
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Clamped(network).eval(),
            tuple(examples.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(examples),
            output_names=[output],
            dynamic_axes=free_size | {output: {2: "output_height", 3: "output_width"}},
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, header.to_metadata())
    return model.SerializeToString()
