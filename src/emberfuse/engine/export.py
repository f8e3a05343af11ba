"""Derive an ONNX graph from a PyTorch network."""

import io
import warnings

import onnx
import onnx.inliner
import onnx.parser
import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.scan import onnx_form
from emberfuse.weights import Header

OPSET = 17
TRACING_SIZE = (32, 48)


class _Standalone(nn.Module):
    """Puts the engine's padding, cropping and clamping into the graph, for those who run it without emberfuse."""

    def __init__(self, network: nn.Module, multiple: int) -> None:
        super().__init__()
        self.network, self.multiple = network, multiple

    def forward(self, *inputs: Tensor) -> Tensor:
        if self.multiple == 1:
            return self.network(*inputs).clamp(0, 1)
        height, width = inputs[0].shape[2:]
        below, right = ((self.multiple - side % self.multiple) % self.multiple for side in (height, width))
        padded = (functional.pad(plane, (0, right, 0, below), mode="replicate") for plane in inputs)
        return self.network(*padded)[..., :height, :width].clamp(0, 1)


def export_graph(network: nn.Module, header: Header, multiple: int = 1, size: tuple[int, int] | None = None) -> bytes:
    """The graph of `network` at any size or, with no control flow, at one (height, width).

    It takes `ir` and `vis` and returns `fused`, unless the network has `example_inputs()` and an `output_name`.
    """
    exported = _Standalone(network, multiple).eval().requires_grad_(False)
    examples = _examples(network, size or TRACING_SIZE)
    output = getattr(network, "output_name", "fused")
    free_size = {name: {2: "height", 3: "width"} for name, example in examples.items() if example.ndim == 4}
    free_size[output] = {2: "output_height", 3: "output_width"}
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad(), onnx_form.at_any_length(size is None):
        warnings.simplefilter("ignore")
        torch.onnx.export(
            exported,
            tuple(examples.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(examples),
            output_names=[output],
            dynamic_axes=None if size else free_size,
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    model.functions.append(onnx.parser.parse_function(onnx_form.FUNCTION))
    model = onnx.inliner.inline_local_functions(model)
    model.ClearField("opset_import")
    model.opset_import.append(onnx.helper.make_opsetid("", OPSET))
    # The tracer loses track of the result's shape.
    known_sides = exported(*examples.values()).shape if size else (1, 1)
    for axis, side in zip(model.graph.output[0].type.tensor_type.shape.dim, known_sides, strict=False):
        axis.dim_value = side
    onnx.helper.set_model_props(model, header.to_metadata())
    return model.SerializeToString()


def _examples(network: nn.Module, size: tuple[int, int]) -> dict[str, Tensor]:
    pair = {"ir": torch.zeros(1, 1, 1, 1), "vis": torch.zeros(1, 1, 1, 1)}
    examples = getattr(network, "example_inputs", lambda: pair)()
    return {name: torch.zeros(1, 1, *size) if example.ndim == 4 else example for name, example in examples.items()}
