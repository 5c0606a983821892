"""Every file in conf/ makes a job that runs."""

import json

import pytest

from seq2seq import config
from seq2seq.runs import sweep

OPTIONS = config.options()
WORDS = [f"{a} {b} {c}" for a in "dnks" for b in "aeiou" for c in "dl"]
CHOICES = [
    f"{group}={option}"
    for group in ("task", "experiment", "model", "preset", "decoding", "callbacks")
    for option in OPTIONS[group]
]


def small_data(job, folder):
    """Write a little data in the task's format, and return the overrides that read it."""
    if job["task"] == "toy_reverse":
        return ["data.train_size=60", "data.dev_size=10", "data.test_size=10"]
    if job["task"] == "sample":
        return []
    if job["task"] in ("pairs", "en_fr"):
        rows = [(word, word.replace("d", "t")) for word in WORDS]
    elif job["task"] == "cognates":
        rows = [("COGID", "A", "B"), *((str(n), w, w) for n, w in enumerate(WORDS))]
        rows.append(("99", "d a", "?"))
    else:
        rows = [("concept", "A", "B"), *((f"c{n}", w, w[::-1]) for n, w in enumerate(WORDS))]
    (folder / "data.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    key = "path" if "path" in job["data"] else "train"
    return [f"data.{key}=data.tsv", *["source=A", "target=B"] * (rows[0][0] == "concept")]


@pytest.mark.parametrize("choice", CHOICES)
def test_it_trains_and_predicts(command, tiny, tmp_path, choice):
    overrides = [choice] if choice.startswith(("task", "experiment")) else ["task=pairs", choice]
    overrides += small_data(config.compose(overrides), tmp_path)
    folders = ["hydra.run.dir=out", "hydra.sweep.dir=out"]
    trained = command("train", *overrides, *tiny, "trainer.max_epochs=1", *folders)
    assert trained.status == 0, trained.err
    [metrics] = tmp_path.rglob("metrics.json")
    assert json.loads(metrics.read_text())["seconds"] > 0
    text = "A\tB\nd a\t?\n" if choice == "task=cognates" else "d a l\n"
    predicted = command("predict", f"checkpoint={metrics.parent}/model.ckpt", stdin=text)
    assert len(predicted.out.splitlines()) == 2, predicted.err


@pytest.mark.parametrize("task", OPTIONS["task"])
@pytest.mark.parametrize("preset", OPTIONS["preset"])
def test_every_preset_suits_every_task(task, preset):
    assert config.compose([f"task={task}", f"preset={preset}"])["preset"] == preset


def test_a_group_experiment_sweeps_each_pair_of_its_languages():
    jobs = sweep.plan(config.sweep_axes(["experiment=romance"], multirun=False), config.resolve)
    pairs = {(job.config["source"], job.config["target"]) for job in jobs}
    assert len(pairs) == len(jobs) == 6 * 5
    assert ("spa", "por") in pairs
