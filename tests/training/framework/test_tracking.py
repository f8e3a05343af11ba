"""W&B, read back from what offline runs recorded."""

import json
import os
import struct

import numpy as np
from PIL import Image
from wandb.proto.wandb_internal_pb2 import Record

HEADER, BLOCK = 7, 32768
WHOLE, LAST = 1, 4


def records_of(folder):
    """A run's file is a LevelDB log: blocks of fragments, each with a checksum, a length and a kind."""
    (path,) = folder.glob("wandb/offline-run-*/run-*.wandb")
    content, position, fragments, records = path.read_bytes(), HEADER, b"", []
    while position + HEADER <= len(content):
        if 0 < -position % BLOCK < HEADER:
            position += -position % BLOCK
            continue
        length, kind = struct.unpack_from("<HB", content, position + 4)
        position += HEADER + length
        fragments += content[position - length : position]
        if kind in (WHOLE, LAST):
            records.append(Record.FromString(fragments))
            fragments = b""
    return records


def of_kind(records, kind):
    return [getattr(record, kind) for record in records if record.HasField(kind)]


def history(records, name):
    items = [item for row in of_kind(records, "history") for item in row.item]
    return [json.loads(item.value_json) for item in items if (item.key or ".".join(item.nested_key)) == name]


def test_with_no_account_a_run_records_losses_metrics_panels_weights_and_tables(train):
    run = train("experiment=tiny logger=wandb model=mamba trainer.max_steps=2 evaluate.datasets=[msrs]")
    records = records_of(run.folder)
    for name in ("train/loss", "val/EN"):
        assert history(records, name) == [value for _, value in run.column(name)]
    (panel,) = run.folder.glob("wandb/offline-run-*/files/media/images/panels/*.png")
    np.testing.assert_array_equal(Image.open(panel), Image.open(run.folder / "panels/0.png"))
    (weights,) = [artifact for artifact in of_kind(records, "artifact") if artifact.type == "model"]
    assert [(file.path, file.size) for file in weights.manifest.contents] == [
        ("weights.safetensors", run.weights.stat().st_size)
    ]
    (table,) = run.folder.glob("wandb/offline-run-*/files/media/table/evaluation/pairs*")
    assert len(json.loads(table.read_text())["data"]) == 2
    assert of_kind(records, "exit")[0].exit_code == 0


def test_each_job_of_a_sweep_is_its_own_run_in_one_group(train):
    sweep = train("-m experiment=tiny logger=wandb data.crop=16,50,32", status=2)
    jobs = [records_of(sweep.folder / str(job)) for job in range(3)]
    runs = [of_kind(records, "run")[0] for records in jobs]
    assert len({run.run_id for run in runs}) == 3
    assert {run.run_group for run in runs} == {str(sweep.folder)[-128:]}
    assert [len(history(records, "train/loss")) for records in jobs] == [7, 0, 7]
    assert [of_kind(records, "exit")[0].exit_code for records in jobs] == [0, 1, 0]


def test_with_an_account_but_no_network_it_logs_offline(train, closed_port):
    os.environ.update(WANDB_API_KEY="0" * 40, WANDB_BASE_URL=f"http://127.0.0.1:{closed_port}")
    run = train("experiment=tiny logger=wandb", apart=True)
    assert "W&B logs offline (" in run.errors
    assert len(history(records_of(run.folder), "train/loss")) == 7
