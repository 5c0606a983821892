"""`checkpoint=`: going on from a model, or only scoring it."""

import json

import pytest
import yaml

import seq2seq

WORDS = [[a, b, c] for a in "dnks" for b in "aeiou" for c in "dlɡ"]


def scores(folder):
    return json.loads((folder / "metrics.json").read_text())["test"]


@pytest.mark.parametrize("model", ["aligned", "rules"])
def test_a_model_is_scored_as_its_own_run_scored_it(
    command, small_job, pairs_file, tmp_path, model
):
    data = ["task=pairs", f"data.train={pairs_file}"]
    command(
        "train", *(small_job if model == "aligned" else data), f"model={model}", "hydra.run.dir=a"
    )
    again = [*data, "checkpoint=a/model.ckpt", "trainer.max_epochs=0"]
    assert "trained on 0 of the 12 test pairs" in command("train", *again, "hydra.run.dir=b").err
    assert scores(tmp_path / "b") == scores(tmp_path / "a")
    assert yaml.safe_load((tmp_path / "b/config.yaml").read_text())["model"]["name"] == model
    assert "skipped" in command("train", *again, "hydra.run.dir=b").err
    assert "are identical" in command("train", "rerun=b").out
    assert (
        "trained on 44 of the 60 test pairs"
        in command("train", *again, f"data.test={pairs_file}").err
    )


def test_dev_words_that_a_checkpoint_has_seen_give_no_score(command, pairs_file, tmp_path):
    data = ["task=pairs", f"data.train={pairs_file}"]
    command("train", *data, "model=rules", "trainer.train_on_dev=true", "hydra.run.dir=a")
    err = command(
        "train", *data, "checkpoint=a/model.ckpt", "trainer.max_epochs=0", "hydra.run.dir=b"
    ).err
    assert "4 of the 4 dev pairs" in err
    assert "dev" not in json.loads((tmp_path / "b/metrics.json").read_text())


def test_fine_tuning_keeps_what_was_learned_and_learns_new_symbols(tmp_path):
    shifted = [[each.replace("d", "t") for each in word] for word in WORDS]
    first = seq2seq.train_seq2seq(WORDS, shifted, ["model.members=1", "model.hidden_size=24"])
    first.save(tmp_path / "first.ckpt")
    sources = [["ʘ", b, c] for b in "aeiou" for c in "lɡ"] + [
        [a, b, "ʘ"] for a in "nk" for b in "aeiou"
    ]
    targets = [[each.replace("ʘ", "ǂ") for each in word] for word in sources]
    start = [f"checkpoint={tmp_path}/first.ckpt", "callbacks=none", "optimizer.weight_decay=0"]
    still = seq2seq.train_seq2seq(
        sources, targets, [*start, "trainer.max_epochs=1", "optimizer.learning_rate=0"]
    )
    assert seq2seq.predict(still, WORDS) == seq2seq.predict(first, WORDS)
    tuned = seq2seq.train_seq2seq(sources, targets, [*start, "optimizer.learning_rate=0.005"])
    assert seq2seq.predict(tuned, ["ʘ a l", "d a l"]) == [["ǂ", "a", "l"], ["t", "a", "l"]]


def test_it_goes_on_with_more_languages(command, finished_run, tmp_path):
    job = ["source=[spa,por]", "target=ita", f"checkpoint={finished_run}/model.ckpt"]
    assert "not trained on" in command("train", *job, "trainer.max_epochs=0").err
    assert command("train", *job, "trainer.max_epochs=1", "hydra.run.dir=run").status == 0
    assert {"spa", "por"} <= set(seq2seq.load(tmp_path / "run/model.ckpt").source_languages)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("model.hidden_size=9", "has 8"),
        ("model=baseline", "has aligned"),
        ("data.source_unit=characters", "turns segments into segments"),
        ("trainer.max_epochs=0 optimizer.learning_rate=0.1", "no effect"),
    ],
)
def test_what_a_checkpoint_cannot_obey_is_refused(
    command, finished_run, pairs_file, overrides, expected
):
    job = ["task=pairs", f"data.train={pairs_file}", f"checkpoint={finished_run}/model.ckpt"]
    status, _, err = command("train", *job, *overrides.split())
    assert (status, expected in err) == (1, True)


def test_the_baselines_learn_the_dev_words_that_the_model_does(command, small_job, tmp_path):
    job = [*small_job, "trainer.train_on_dev=true"]
    command("train", *job, "hydra.run.dir=a")
    command("train", *job, "checkpoint=a/model.ckpt", "hydra.run.dir=b")
    for name in ("cognates.tsv", "correspondences.tsv"):
        assert (tmp_path / "b" / name).read_text() == (tmp_path / "a" / name).read_text()
