import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from click.testing import CliRunner
from PIL import Image
from scipy import ndimage

import emberfuse
from emberfuse.cli import main
from emberfuse.engine.export import export_graph
from emberfuse.errors import InputError
from emberfuse.networks.mamba import MambaFusion
from emberfuse.weights import SHIPPED, Header
from emberfuse.weights.tensor_file import serialise

CONTROL_FLOW = {"Loop", "Scan", "If", "CumSum"}
EXAMPLE = Path(__file__).parents[2] / "examples" / "fuse_with_onnx.py"


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def pictures(height, width, count=2):
    noise = np.random.default_rng(height).normal(size=(count, height, width))
    return (110 + 150 * ndimage.gaussian_filter(noise, (0, 2, 2))).clip(0, 255).astype(np.uint8)


def assert_matches_pytorch(graph, weights, height, width):
    ir, vis = pictures(height, width)
    feed = {"ir": ir[None, None] / np.float32(255), "vis": vis[None, None] / np.float32(255)}
    (fused,) = onnxruntime.InferenceSession(graph).run(["fused"], feed)
    assert fused.shape == (1, 1, height, width)
    assert np.abs(fused[0, 0] * 255 - emberfuse.fuse(ir=ir, vis=vis, weights=weights)).max() < 0.6


@pytest.mark.parametrize("method", ["mamba", "lite"])
def test_a_graph_of_standard_operators_runs_at_any_size(tmp_path, method):
    assert export("--method", method, "-o", tmp_path / "free.onnx").exit_code == 0
    model = onnx.load(tmp_path / "free.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert {node.domain for node in model.graph.node} == {""}
    for size in ((1, 1), (7, 211), (96, 64)):
        assert_matches_pytorch(tmp_path / "free.onnx", SHIPPED / f"{method}.safetensors", *size)


@pytest.mark.parametrize("method", ["mamba", "lite"])
def test_the_shipped_graph_is_held_to_its_weights(method):
    assert_matches_pytorch(SHIPPED / f"{method}.onnx", SHIPPED / f"{method}.safetensors", 144, 224)


@pytest.mark.parametrize("method", ["mamba", "lite"])
def test_a_static_graph_has_no_control_flow(tmp_path, method):
    graph = tmp_path / "static.onnx"
    assert export("--method", method, "--size", "75x40", "-o", graph).exit_code == 0
    model = onnx.load(graph)
    assert not CONTROL_FLOW & {node.op_type for node in model.graph.node}
    assert [axis.dim_value for axis in model.graph.output[0].type.tensor_type.shape.dim] == [1, 1, 40, 75]
    assert_matches_pytorch(graph, SHIPPED / f"{method}.safetensors", 40, 75)
    ir, vis = pictures(40, 75)
    assert emberfuse.fuse(ir=ir, vis=vis, weights=graph).shape == (40, 75)
    with pytest.raises(InputError, match="takes only pictures of 75×40"):
        emberfuse.fuse(ir=ir.T, vis=vis.T, weights=graph)


def test_the_papers_size_exports_too(tmp_path):
    network, header = MambaFusion("paper", start="transparent"), Header("mamba", {"size": "paper"})
    network.decoder[0].de_embed.weight.data.normal_(std=0.01)
    (tmp_path / "paper.safetensors").write_bytes(serialise(network, header))
    assert_matches_pytorch(export_graph(network, header, 16), tmp_path / "paper.safetensors", 50, 70)


@pytest.mark.parametrize("size", [[], ["--size", "13x9"]])
def test_mdsnet_exports(tmp_path, size):
    assert export("--method", "mdsnet", "--scale", 3, *size, "-o", tmp_path / "up.onnx").exit_code == 0
    sharp = np.zeros((1, 225), np.float32)
    sharp[0, 112] = 1
    feed = {"picture": np.full((1, 1, 9, 13), 0.5, np.float32), "kernel": sharp, "noise": np.zeros((1, 1), np.float32)}
    (upscaled,) = onnxruntime.InferenceSession(tmp_path / "up.onnx").run(["upscaled"], feed)
    np.testing.assert_allclose(upscaled, np.full((1, 1, 27, 39), 0.5), atol=1 / 255)


def test_the_example_fuses_colour_without_emberfuse(tmp_path):
    ir, *channels = pictures(45, 70, count=4) // 2 + 30
    Image.fromarray(ir).save(tmp_path / "ir.png")
    Image.fromarray(np.dstack(channels)).save(tmp_path / "vis.png")
    without_emberfuse = f"import runpy, sys; sys.modules['emberfuse'] = None; runpy.run_path({str(EXAMPLE)!r})"
    assert export("--method", "lite", "-o", tmp_path / "lite.onnx").exit_code == 0
    arguments = ["lite.onnx", "ir.png", "vis.png", "out.png"]
    subprocess.run([sys.executable, "-c", without_emberfuse, *arguments], cwd=tmp_path, check=True)
    ours = emberfuse.fuse(ir=tmp_path / "ir.png", vis=tmp_path / "vis.png", method="lite")
    assert np.abs(np.asarray(Image.open(tmp_path / "out.png"), int) - ours).max() <= 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--method", "max", "-o", "new.onnx"], 2, "not a network"),
        (["-o", "new.pt"], 2, "must end in .onnx"),
        (["--size", "0x480", "-o", "new.onnx"], 2, "such as 640x480"),
        (["--size", "90000x90000", "-o", "new.onnx"], 2, "limited to"),
        (["--method", "mamba", "--weights", SHIPPED / "lite.safetensors", "-o", "new.onnx"], 1, "not 'mamba'"),
        (["-o", "old.onnx"], 1, "--overwrite"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, monkeypatch, arguments, status, cause):
    monkeypatch.chdir(tmp_path)
    Path("old.onnx").write_text("mine")
    result = export(*arguments)
    assert (result.exit_code, cause in result.stderr) == (status, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.onnx": "mine"}
