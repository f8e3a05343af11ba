"""What a run leaves behind, and what it refuses."""

import importlib.util
import math
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch
from omegaconf import OmegaConf
from PIL import Image

from emberfuse.networks.dmaf import DMAF
from emberfuse.networks.mamba import MambaFusion
from emberfuse.training.schedules import warmup_cosine
from emberfuse.weights import Header, read_header
from emberfuse.weights.tensor_file import serialise

SHORT = "data.crop=32 data.val_pairs=1 trainer.max_steps=2 evaluate.datasets=[]"


@pytest.fixture
def stage1(tmp_path):
    path = tmp_path / "stage1.safetensors"
    torch.manual_seed(5)
    path.write_bytes(serialise(MambaFusion(), Header("mamba", {}, ("coco",))))
    return path


def test_a_run_leaves_its_config_checkpoint_weights_metrics_and_panels(train):
    run = train("experiment=tiny seed=3")
    config = OmegaConf.load(run.folder / "config.yaml")
    assert config.seed == 3
    assert "commit" in config
    assert "${" not in (run.folder / "config.yaml").read_text()
    assert read_header(run.weights) == Header("tiny", {"dropout": 0.0}, ("msrs",))
    assert torch.load(run.folder / "checkpoints/last.ckpt", weights_only=True)["global_step"] == 7
    assert [step for step, _ in run.column("train/loss")] == list(range(7))
    assert [step for step, _ in run.column("val/EN")] == [3, 6]
    assert Image.open(run.folder / "panels/0.png").size == (3 * 64, 48)
    assert "7/7" in run.errors
    assert not (run.folder / "wandb").exists()


def test_epochs_count_the_pairs_that_are_not_held_out(train):
    run = train("experiment=tiny trainer.max_steps=null trainer.max_epochs=2")
    assert len(run.column("train/loss")) == 2 * 10 // 4


def test_best_weights_stay_when_validation_gets_worse(train):
    run = train("experiment=tiny +optimizer.maximize=true")
    (_, first), (_, last) = run.column("val/loss")
    assert last > first
    assert (run.folder / "best.safetensors").read_bytes() != run.weights.read_bytes()


def test_the_seed_alone_decides_the_weights(train):
    command = f"experiment=stage1_coco data.size=48 {SHORT}"
    first = train(command, "first")
    train(f"{command} data.workers=3", "again").assert_same_weights(first)
    with pytest.raises(AssertionError):
        train(f"{command} seed=1", "other").assert_same_weights(first)


def test_stage_two_changes_only_the_fusion_module(train, stage1):
    run = train(f"experiment=stage2_synthetic init_weights={stage1} {SHORT}")
    before, after = safetensors.numpy.load_file(stage1), run.tensors()
    changed = {name.split(".")[0] for name in before if not np.array_equal(before[name], after[name])}
    assert changed == {"fusion"}
    assert read_header(run.weights).trained_on == ("coco", "synthetic")


def test_stage_two_does_no_gradient_work_for_the_encoder(train, stage1):
    tracked = []

    def note(module, features, output):
        if isinstance(module, DMAF) and torch.is_grad_enabled():
            tracked.append([tensor.requires_grad for tensor in (*features, output)])

    with torch.nn.modules.module.register_module_forward_hook(note):
        train(f"experiment=stage2_msrs init_weights={stage1} {SHORT}")
    assert tracked == [[False, False, True]] * 2


def test_stage_two_starts_from_the_shipped_weights(train):
    assert "coco" in read_header(train(f"experiment=stage2_synthetic {SHORT}").weights).trained_on


def test_mixed_precision_follows_full_precision(train, stage1):
    command = f"experiment=stage2_msrs init_weights={stage1} {SHORT} trainer.log_every_n_steps=1"
    full, mixed = train(command, "full"), train(f"{command} trainer.precision=bf16-mixed", "mixed")
    assert mixed.column("train/loss") != full.column("train/loss")
    np.testing.assert_allclose(mixed.column("train/loss"), full.column("train/loss"), rtol=0.03)
    assert all(np.isfinite(tensor).all() for tensor in mixed.tensors().values())


def test_the_rate_warms_up_and_then_follows_a_cosine():
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=2)
    schedule = warmup_cosine(optimizer, total_steps=104, warmup=4 / 104, floor=0)
    rates = []
    for _ in range(104):
        rates.append(schedule.get_last_lr()[0])
        optimizer.step()
        schedule.step()
    assert rates[:5] == [0.5, 1, 1.5, 2, 2]
    assert [rates[29], rates[54]] == pytest.approx([1 + math.sqrt(0.5), 1])
    assert 0 < rates[-1] < 1e-3


@pytest.mark.parametrize(
    ("metadata", "phrase"),
    [({"method": "lite"}, "'lite', not 'mamba'"), ({"format_version": "2"}, "format 2"), ({}, "does not fit")],
)
def test_weights_for_another_network_or_format_are_refused(train, metadata, phrase):
    safetensors.numpy.save_file({"a": np.zeros(1)}, "other.safetensors", Header("mamba").to_metadata() | metadata)
    run = train(f"experiment=stage2_msrs init_weights=other.safetensors {SHORT}", status=None)
    run.assert_refused("other.safetensors", phrase)
    assert not run.weights.exists()


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("data=folder", "data.ir needs a value"),
        ("data=tno", "data.split=test"),
        ("data.crop=50", "multiple of 16"),
        ("model.settings.rule=sum", "model.settings"),
        ("model.method=max", "learns nothing"),
        ("experiment=stage3", "Could not find 'experiment/stage3'"),
        ("trainer.max_step=3", "trainer.max_step"),
    ],
)
def test_a_wrong_call_gets_a_plain_message(train, arguments, phrase):
    train(arguments, status=None).assert_refused(phrase, status=2)


@pytest.mark.parametrize("folder", ["Zoë's 热 <a&b=c>", "day, night", "run (2)", "2024"])
def test_paths_need_no_quoting_beyond_the_shells(train, write_pairs, tmp_path, folder):
    write_pairs(tmp_path / folder, tmp_path / "vis", "ab")
    assert train(f'experiment=tiny data=folder "data.ir={folder}" data.vis=vis', name="résumé").weights.exists()


def test_the_base_install_is_told_which_extra_to_add(train, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    train("", status=None).assert_refused("[train]")


def test_every_experiment_composes(train):
    names = [path.stem for path in Path(importlib.util.find_spec("emberfuse.conf").origin).parent.glob("experiment/*")]
    assert "paper" in names
    for name in names:
        train(f"--cfg job experiment={name}")
