"""Derive an ONNX graph from a PyTorch network."""

import io
import warnings

import onnx
import onnx.inliner
import onnx.parser
import torch
from torch import Tensor, nn

from emberfuse.scan import onnx_form
from emberfuse.weights import Header

OPSET = 17


class _Clamped(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(*inputs).clamp(0, 1)


def export_graph(
    network: nn.Module, header: Header, examples: dict[str, Tensor], output: str = "fused", static: bool = False
) -> bytes:
    """Trace `network` on `examples`, the arguments of its `forward`.

    The four-dimensional arguments get a free height and width. A `static` graph keeps the examples' size instead, and
    so needs no control flow.
    """
    free_size = {name: {2: "height", 3: "width"} for name, example in examples.items() if example.ndim == 4}
    free_size[output] = {2: "output_height", 3: "output_width"}
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad(), onnx_form.at_any_length(not static):
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Clamped(network).eval(),
            tuple(examples.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(examples),
            output_names=[output],
            dynamic_axes=None if static else free_size,
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    model.functions.append(onnx.parser.parse_function(onnx_form.FUNCTION))
    model = onnx.inliner.inline_local_functions(model)
    model.ClearField("opset_import")
    model.opset_import.append(onnx.helper.make_opsetid("", OPSET))
    onnx.helper.set_model_props(model, header.to_metadata())
    return model.SerializeToString()
