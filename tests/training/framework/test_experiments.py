"""The paper, its ablations and a user's own data, with shortened stages."""

import csv

import numpy as np
from click.testing import CliRunner
from omegaconf import OmegaConf
from PIL import Image

import emberfuse
from emberfuse.cli import main
from emberfuse.weights import read_header

SHORT = "trainer.max_steps=2 data.crop=32"


def table_rows(folder):
    with (folder / "table.csv").open(encoding="utf-8-sig") as file:
        return {(row["data"], row["method"]): row for row in csv.DictReader(file)}


def test_the_paper_runs_both_stages_with_table_6_and_scores_three_sets(train):
    run = train(f"experiment=paper {SHORT} pretrain.data.size=32")
    first, second = (OmegaConf.load(run.folder / stage / "config.yaml") for stage in ("pretrain", "."))
    for config in (first, second):
        assert (config.optimizer.lr, config.optimizer.betas, config.data.batch_size) == (1e-3, [0.9, 0.999], 4)
        assert config.model.settings.start == "random"
    assert (first.trainer.max_epochs, first.loss.weights, first.init_weights) == (10, {"ssim": 100, "pixel": 1}, None)
    assert (second.trainer.max_epochs, second.loss.weights) == (50, {"ssim": 2, "intensity": 2, "texture": 5})
    pretrained, final = run.tensors("pretrain"), run.tensors()
    assert all(np.array_equal(pretrained[name], final[name]) for name in final if not name.startswith("fusion"))
    rows = table_rows(run.folder / "evaluation")
    seen = {data: rows[data, "paper"]["trained_on_data"] for data in ("msrs", "tno", "roadscene")}
    assert seen == {"msrs": "True", "tno": "False", "roadscene": "False"}


def test_one_multirun_gives_the_table_of_ablations(train):
    names = ["ablation_mamba_only", "ablation_add", "ablation_max", "stage2_msrs"]
    run = train(f"-m experiment={','.join(names)} {SHORT}")
    assert {method for _, method in table_rows(run.folder)} == {*names, "max"}
    headers = [read_header(run.folder / f"{job}/weights.safetensors") for job in range(4)]
    assert [(header.settings["encoder"], header.settings["rule"], header.trained_on) for header in headers] == [
        ("vim", "dmaf", ("coco", "msrs")),
        ("mpmamba", "add", ("coco",)),
        ("mpmamba", "max", ("coco",)),
        ("mpmamba", "dmaf", ("coco", "msrs")),
    ]


def test_weights_fine_tuned_on_two_folders_go_straight_into_fuse(train, write_pairs, tmp_path):
    write_pairs(tmp_path / "thermal", tmp_path / "vis", ["a", "b", "c"], shape=(50, 70))
    run = train("experiment=finetune data.ir=thermal data.vis=vis trainer.max_steps=1 data.crop=32")
    call = ["fuse", "--ir", "thermal/a.png", "--vis", "vis/a.png", "-o", "a.png", "--weights", str(run.weights)]
    assert CliRunner().invoke(main, call).exit_code == 0
    shipped = emberfuse.fuse(ir="thermal/a.png", vis="vis/a.png", method="mamba")
    change = np.abs(np.asarray(Image.open("a.png"), float) - shipped)
    assert 0 < change.mean() < 20
    assert read_header(run.weights).trained_on[-1] == "folder"
