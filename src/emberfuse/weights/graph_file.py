"""Open an ONNX file in ONNX Runtime."""

from pathlib import Path

import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf

from emberfuse.errors import InputError


def open_session(path: Path, threads: int | None = None) -> onnxruntime.InferenceSession:
    """A CPU session on `threads` threads, or on every core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    options.log_severity_level = 4
    # A memory plan would double the memory of a large graph, and stall its second run.
    options.enable_mem_pattern = False
    # Nodes then run in the order of the network's code, which holds fewer full-size maps at once.
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
    # Workers that keep spinning after a run would take the cores from decoding and encoding.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf, OSError):
        raise InputError(f"{path}: is not a readable ONNX graph. Write one with `emberfuse export`") from None
