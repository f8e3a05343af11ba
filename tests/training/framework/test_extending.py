"""Follows docs/extending.md: writes the files that it shows, and runs its commands."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from PIL import Image

from emberfuse.weights import Header, read_header

PAGE = (Path(__file__).parents[3] / "docs/extending.md").read_text(encoding="utf-8")


def install(project):
    """Leave what pip would: the entry points, in a `dist-info` folder on the path."""
    information = project / "my_fusion-1.dist-info"
    information.mkdir()
    (information / "METADATA").write_text("Metadata-Version: 2.1\nName: my-fusion\nVersion: 1\n")
    groups = tomllib.loads((project / "pyproject.toml").read_text())["project"]["entry-points"]
    lines = [line for group in groups for line in (f"[{group}]", *map(" = ".join, groups[group].items()))]
    (information / "entry_points.txt").write_text("\n".join(lines))
    os.environ["PYTHONPATH"] = str(project)


def test_a_network_and_a_loss_of_ones_own_train_and_fuse(tmp_path, write_pairs):
    for name, content in re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    install(tmp_path)
    write_pairs(tmp_path / "ir", tmp_path / "vis", ["a"])

    for command in re.findall(r"^emberfuse.*$", PAGE, re.MULTILINE):
        program, *arguments = shlex.split(command)
        shortened = ["trainer.max_steps=2"] if program == "emberfuse-train" else []
        subprocess.run([Path(sys.executable).with_name(program), *arguments, *shortened], check=True)

    assert read_header(tmp_path / "runs/gate/weights.safetensors") == Header("gate", {"width": 16}, ("msrs",))
    assert "train/warmth" in (tmp_path / "runs/gate/metrics.csv").read_text()
    assert Image.open(tmp_path / "fused/a.png").size == (64, 48)
    assert "gate" in (tmp_path / "runs/gate/evaluation/table.md").read_text(encoding="utf-8")
