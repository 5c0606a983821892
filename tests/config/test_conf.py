"""Every file in conf/ makes a job that runs."""

import itertools
import json

import pytest

from seq2seq.config.compose import CONF, compose
from seq2seq.config.keys import GROUPS, flatten

OPTIONS = {group: sorted(path.stem for path in CONF.glob(f"{group}/*.yaml")) for group in GROUPS}
WORDS = [f"{a} {b} {c}" for a in "dnks" for b in "aeiou" for c in "dl"]
CHOICES = [
    f"{group}={option}"
    for group in ("task", "experiment", "model", "preset", "decoding", "callbacks", "logger")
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
    overrides += small_data(compose(overrides).config, tmp_path)
    folders = ["hydra.run.dir=out", "hydra.sweep.dir=out"]
    if compose(overrides).config["model"]["name"] != "rules":
        overrides += [*tiny, "trainer.max_epochs=1"]
    trained = command("train", *overrides, *folders, "hydra/launcher=basic")
    assert trained.status == 0, trained.err
    [metrics] = tmp_path.rglob("metrics.json")
    assert json.loads(metrics.read_text())["seconds"] > 0
    text = "A\tB\nd a\t?\n" if choice == "task=cognates" else "d a l\n"
    predicted = command("predict", f"checkpoint={metrics.parent}/model.ckpt", stdin=text)
    assert len(predicted.out.splitlines()) == 2, predicted.err


@pytest.mark.parametrize("task", ["pairs", "cognates", "en_fr", "toy_reverse"])
def test_each_preset_changes_what_training_does(task):
    configs = [compose([f"task={task}", f"preset={it}"]).config for it in OPTIONS["preset"]]
    assert len({str(flatten(config | {"preset": None})) for config in configs}) == len(configs)


def test_presets_order_the_work_and_reach_the_model(command, pairs_file, tmp_path):
    job = ["task=pairs", f"data.train={pairs_file}", "trainer.max_epochs=1", "hydra.sweep.dir=out"]
    assert command("train", "-m", *job, "preset=fast,default,best").status == 0
    folders = [
        tmp_path / f"out/pairs_aligned_seed1_preset-{it}" for it in ("fast", "default", "best")
    ]
    fast, default, best = ((each / "model.ckpt").stat().st_size for each in folders)
    assert fast < default < best
    has_dev = ["dev" in json.loads((each / "metrics.json").read_text()) for each in folders]
    assert has_dev == [True, True, False]


def test_all_pairs_takes_its_languages_from_the_file(command, tmp_path):
    sample = CONF.parent / "data/sample-forms.tsv"
    job = [
        "experiment=all_pairs",
        f"data.path={sample}",
        "hydra/launcher=basic",
        "hydra.run.dir=out",
    ]
    assert command("train", *job).status == 0
    names = {path.name[:7] for path in tmp_path.glob("out/*_rules_seed1")}
    assert names == {f"{a}-{b}" for a, b in itertools.permutations(["spa", "ita", "por"], 2)}
    assert not list(tmp_path.rglob("candidates.tsv"))
