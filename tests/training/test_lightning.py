"""A researcher's own ideas: Trainer arguments, callbacks and loggers."""

import json
import sys

import pandas as pd
import pytest
import torch

from seq2seq.config.compose import compose
from seq2seq.decoding import devices

OWN = """
import json, pytorch_lightning

class Spy(pytorch_lightning.Callback):
    def __init__(self, file):
        self.file, self.losses, self.norms, self.rates = file, [], [], []

    def on_train_batch_end(self, trainer, module, *_):
        self.rates.append(trainer.optimizers[0].param_groups[0]["lr"])
        self.norms.append(float(sum(p.grad.square().sum() for p in module.parameters()) ** 0.5))

    def on_validation_end(self, trainer, module):
        self.losses.append(float(trainer.callback_metrics["dev_loss"]))
        json.dump([self.losses, self.norms, self.rates], open(self.file, "w"))
"""


def history(folder):
    return pd.read_csv(folder / "history.tsv", sep="\t")


def test_an_own_callback_sees_scores_the_schedule_and_clipping(command, small_job, tmp_path):
    (tmp_path / "my_idea.py").write_text(OWN)
    sys.path_importer_cache.clear()
    spy = [
        "+callbacks.mine._target_=my_idea.Spy",
        "+callbacks.mine.file=${hydra:runtime.output_dir}/spy",
    ]
    limits = ["+trainer.limit_train_batches=5", "+trainer.gradient_clip_val=0.001"]
    job = [*small_job, *spy, *limits, "trainer.max_epochs=4", "hydra.run.dir=run"]
    assert command("train", *job).status == 0
    losses, norms, rates = json.loads((tmp_path / "run/spy").read_text())
    assert losses == pytest.approx(list(history(tmp_path / "run")["dev_loss"]), rel=1e-4)
    assert norms == pytest.approx([0.001] * 20, rel=1e-2)
    assert rates.index(max(rates)) < 3
    assert rates[-1] < max(rates) / 20
    assert "skipped" in command("train", *job).err


def test_lightnings_callbacks_and_logger_work_from_an_experiment(command, small_job, tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/mine.yaml").write_text(
        """# @package _global_
defaults: [override /logger: csv]
trainer: {check_val_every_n_epoch: 2, log_every_n_steps: 1}
callbacks:
  keep: {_target_: pytorch_lightning.callbacks.ModelCheckpoint, monitor: dev_loss}
  rate: {_target_: pytorch_lightning.callbacks.LearningRateMonitor}
  bar: {_target_: pytorch_lightning.callbacks.TQDMProgressBar}
"""
    )
    job = [*small_job, "trainer.max_epochs=4", "-cd", ".", "experiment=mine", "hydra.run.dir=run"]
    assert command("train", *job).status == 0
    [logged] = tmp_path.glob("run/**/metrics.csv")
    assert {"dev_loss", "train_loss", "lr-AdamW"} <= set(pd.read_csv(logged))
    assert list(history(tmp_path / "run")["dev_loss"].notna()) == [False, True] * 2
    [kept] = tmp_path.glob("run/**/epoch=*.ckpt")
    assert len(command("predict", f"checkpoint={kept}", stdin="d a l").out.splitlines()) == 2
    assert not list(tmp_path.rglob("events.out.*"))


@pytest.mark.parametrize(
    ("overrides", "epochs"),
    [
        ("+trainer.fast_dev_run=true", 1),
        ("trainer.max_epochs=-1 +trainer.max_steps=3", 1),
        ("+trainer.limit_val_batches=0 +trainer.enable_checkpointing=false", 2),
        ("+trainer.precision=bf16-mixed +trainer.num_sanity_val_steps=1", 2),
        ("+trainer.precision=64 +trainer.overfit_batches=1 +trainer.val_check_interval=0.5", 2),
    ],
)
def test_trainer_arguments_are_obeyed(command, small_job, tmp_path, overrides, epochs):
    outcome = command("train", *small_job, *overrides.split(), "hydra.run.dir=run")
    assert outcome.status == 0, outcome.err
    assert len(history(tmp_path / "run")) == epochs


def test_steps_after_the_last_dev_score_count(command, small_job, tmp_path):
    job = [
        *small_job,
        "trainer.max_epochs=-1",
        "+trainer.max_steps=20",
        "callbacks.dropout_schedule.shape=linear",
    ]
    command("train", *job, "hydra.run.dir=a")
    command("train", *job, "callbacks.best_weights=null", "hydra.run.dir=b")
    assert len({(tmp_path / name / "candidates.tsv").read_text() for name in "ab"}) == 1
    assert history(tmp_path / "a")["dropout"].max() <= 0.35


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("+trainer.limit_train_batch=2", "trainer.limit_train_batches"),
        ("+trainer.precision=17", "17"),
        ("+trainer.val_check_interval=1000", "val_check_interval"),
        (
            "+callbacks.x={_target_:pytorch_lightning.callbacks.EarlyStopping,monitor:loss}",
            "dev_loss",
        ),
        ("+callbacks.mine._target_=nowhere.Callback", "nowhere"),
        ("+callbacks.mine._target_=pathlib.Path", "not a Lightning Callback"),
    ],
)
def test_what_lightning_cannot_build_is_refused(command, small_job, override, expected):
    status, _, err = command("train", *small_job, override)
    assert (status, expected in err) == (1, True)


@pytest.mark.parametrize(
    ("task", "works", "kind"),
    [("sample", True, "cpu"), ("en_fr", True, "cuda"), ("en_fr", False, "cpu")],
)
def test_auto_takes_a_gpu_only_where_it_works_and_pays(monkeypatch, task, works, kind):
    def to(tensor, device):
        if not works:
            raise RuntimeError("no kernel image is available for execution on the device")
        return tensor

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.Tensor, "to", to)
    assert devices.pick_device("auto", compose([f"task={task}"]).settings().model).type == kind
