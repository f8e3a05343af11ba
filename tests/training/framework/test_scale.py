"""Several processes, and sweeps."""

import numpy as np
import pytest
from omegaconf import OmegaConf

TWO_PROCESSES = "experiment=tiny trainer.accelerator=cpu trainer.devices=2"


@pytest.mark.parametrize(("mode", "job"), [("", "."), ("--multirun", "0")], ids=["alone", "in a sweep"])
def test_two_processes_match_one(train, mode, job):
    one, two = train("experiment=tiny", "one"), train(f"{mode} {TWO_PROCESSES}", "two", apart=True)
    assert "Starting with 2 processes" in two.errors or "MEMBER: 2/2" in two.errors
    two.assert_same_weights(one, atol=1e-6, job=job)
    for name in ("val/loss", "val/EN"):
        np.testing.assert_allclose(two.column(name, job), one.column(name), rtol=1e-4)


@pytest.mark.parametrize("launcher", ["basic", "joblib hydra.launcher.n_jobs=2", "submitit_local"])
def test_a_failing_job_loses_no_other_and_fails_the_sweep(train, launcher):
    sweep = f"-m experiment=tiny data.crop=50,16 hydra/launcher={launcher}"
    run = train(sweep, apart=launcher != "basic", status=2)
    assert "multiple of 16" in (run.folder / "0/job.log").read_text()
    assert "Traceback" not in run.errors
    run.assert_same_weights(train("experiment=tiny", "alone"), job="1")


def test_the_loss_weight_sweep_runs_its_grid(train):
    run = train("experiment=sweep_loss_weights model=tiny init_weights=null task.frozen=[] trainer.max_steps=0")
    weights = [OmegaConf.load(path).loss.weights for path in run.folder.glob("*/config.yaml")]
    grid = {(weight.ssim, weight.intensity, weight.texture) for weight in weights}
    assert len(grid) == 9
    assert (2, 2, 5) in grid
