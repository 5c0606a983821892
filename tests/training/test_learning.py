"""What training should achieve, and what its settings should do."""

import copy
import itertools
import json
import shutil
from random import Random

import numpy as np
import pytest

import seq2seq
from seq2seq.data.examples import Example
from seq2seq.runs.folder import RunFolder

SMALL = ["trainer=cpu", "model.members=1", "model.hidden_size=24", "model.embedding_size=24"]


def read_records(path):
    return RunFolder(path.parent).table(path.name).to_dict("records")


def random_word(random):
    return [random.choice(sounds) for sounds in ["ptksmnlr", "aeiou"] * random.randint(2, 3)]


def changed(word):
    """k is t͡ʃ before i, and the last vowel is lost."""
    return ["t͡ʃ" if a + b == "ki" else a for a, b in itertools.pairwise(word)]


@pytest.fixture(scope="module")
def lexicon():
    """Words under a regular sound change; the first 60 were replaced by unrelated ones."""
    random = Random(0)
    sources = [random_word(random) for _ in range(500)]
    return sources, [random_word(random) for _ in range(60)] + list(map(changed, sources[60:]))


@pytest.fixture(scope="module")
def model(lexicon):
    return seq2seq.train_seq2seq(
        *lexicon, [*SMALL, "trainer.max_epochs=12", "augment.recombine=0.3"]
    )


def test_a_conditioned_sound_change_is_learned_despite_unrelated_pairs(model):
    random = Random(1)
    unseen = [random_word(random) for _ in range(100)]
    scores = seq2seq.evaluate(seq2seq.predict(model, unseen), list(map(changed, unseen)), unseen)
    assert scores.accuracy >= 0.95


def test_symbols_are_read_from_their_own_places(model, lexicon):
    pairs = [Example({"source": tuple(a)}, (tuple(b),)) for a, b in zip(*lexicon, strict=True)]
    assert np.mean([it == list(range(len(it))) for it in model.align(pairs[60:])]) > 0.9


@pytest.mark.parametrize("share", [0.3, 0.7])
def test_confidence_foretells_exact_matches(model, share):
    """On words of which only a share follows the sound laws."""
    random, model = Random(2), copy.copy(model)
    sources = [tuple(random_word(random)) for _ in range(1000)]
    golds = [changed(it) if random.random() < share else random_word(random) for it in sources]
    examples = [Example({"source": x}, (tuple(y),)) for x, y in zip(sources, golds, strict=True)]
    model.calibrate(examples[:500])
    best = [it for [it] in model.translate(examples[500:])]
    right = np.mean([list(it.word) == gold for it, gold in zip(best, golds[500:], strict=True)])
    assert np.mean([it.confidence for it in best]) == pytest.approx(right, abs=0.07)


@pytest.mark.parametrize("shared", [True, False])
def test_shared_embeddings_are_one_table(lexicon, tiny, tmp_path, shared):
    settings = [*tiny, f"model.shared_embeddings={shared}"]
    seq2seq.train_seq2seq(*(it[:80] for it in lexicon), settings).save(tmp_path / "model.ckpt")
    model = seq2seq.load(tmp_path / "model.ckpt")
    assert np.array_equal(model.vector("a", "source"), model.vector("a", "target")) == shared


def test_two_sources_tell_what_neither_does_alone():
    random = Random(0)
    targets = [random_word(random) for _ in range(500)]
    sources = [
        {
            "consonants": [each if each not in "aeiou" else "ə" for each in word],
            "vowels": [each if each in "aeiou" else "h" for each in word],
        }
        for word in targets
    ]
    overrides = [*SMALL, "trainer.max_epochs=12", "model.mirror=false", "model.dropout=0.1"]
    model = seq2seq.train_seq2seq(sources[50:], targets[50:], overrides)
    predicted = seq2seq.predict(model, sources[:50])
    assert seq2seq.evaluate(predicted, targets[:50], sources[:50]).accuracy >= 0.9


def test_a_table_is_filled_where_a_sound_means_another_in_each_language(command, tmp_path):
    random = Random(0)
    shifts = [str.maketrans("ptksmn", each) for each in ("ptksmn", "tkpmns", "kptnsm", "smnptk")]
    words = [" ".join(random_word(random)) for _ in range(140)]
    rows = [[word.translate(shift) for shift in shifts] for word in words]
    gapped = [[*row[: i % 4], "?", *row[i % 4 + 1 :]] for i, row in enumerate(rows[:40])]
    lines = ["\t".join(row) for row in ["ABCD", *gapped, *rows[40:]]]
    (tmp_path / "table.tsv").write_text("\n".join(lines))
    settings = ["task=cognates", "data.train=table.tsv", "trainer.max_epochs=14", "preset=fast"]
    assert command("train", *SMALL, *settings, "hydra.run.dir=run").status == 0
    filled = [list(row.values()) for row in read_records(tmp_path / "run/result.tsv")]
    assert np.mean([a == b for a, b in zip(filled[:40], rows[:40], strict=True)]) >= 0.9


def test_the_toy_task_is_solved_by_default(command, tmp_path):
    assert command("train", "task=toy_reverse", "trainer=cpu", "hydra.run.dir=run").status == 0
    assert json.loads((tmp_path / "run/metrics.json").read_text())["test"]["accuracy"] >= 0.999


@pytest.mark.parametrize(
    ("shape", "rates"),
    [
        ("constant", [0.4] * 4),
        ("linear", [0.1, 0.2, 0.3, 0.4]),
        ("cosine", [0.1, 0.175, 0.325, 0.4]),
    ],
)
def test_the_dropout_schedule_is_logged(command, small_job, tmp_path, shape, rates):
    schedule = [f"callbacks.dropout_schedule.shape={shape}"]
    schedule += ["callbacks.dropout_schedule.start=0.1"] * (shape != "constant")
    settings = ["trainer.max_epochs=4", "model.dropout=0.4", "model.mirror=false", *schedule]
    assert command("train", *small_job, *settings, "hydra.run.dir=run").status == 0
    history = read_records(tmp_path / "run/history.tsv")
    assert [float(row["dropout"]) for row in history] == pytest.approx(rates)


def test_early_stopping_keeps_the_best_weights(command, small_job, tmp_path):
    dev = tmp_path / "dev.tsv"
    dev.write_text("d a d\tl u s\n", encoding="utf-8")  # the more it learns, the worse this gets
    watch = [f"callbacks.{name}.monitor=dev_loss" for name in ("early_stopping", "best_weights")]
    settings = ["callbacks=strict", "callbacks.early_stopping.patience=2", "trainer.max_epochs=30"]
    command("train", *small_job, f"data.dev={dev}", *watch, *settings, "hydra.run.dir=run")
    losses = [float(row["dev_loss"]) for row in read_records(tmp_path / "run/history.tsv")]
    assert len(losses) == losses.index(min(losses)) + 3 < 30
    example = Example({"source": tuple("dad")}, (tuple("lus"),))
    loss, _ = seq2seq.load(tmp_path / "run/model.ckpt").teacher_forced([example])
    assert loss == pytest.approx(min(losses), rel=1e-4)


@pytest.mark.parametrize("freeze", [True, False])
def test_vectors_start_the_embeddings(command, small_job, tmp_path, freeze):
    pytest.importorskip("gensim")
    (tmp_path / "glove.txt").write_text("a 3 0 4\ne 3 4 0\nzebra 1 1 1\n")
    settings = ["vectors.path=glove.txt", f"vectors.freeze={freeze}", "model.embedding_size=3"]
    outcome = command("train", *small_job, *settings, "hydra.run.dir=run")
    assert "covers 2 of 11 source symbols" in outcome.err
    vector = seq2seq.load(tmp_path / "run/model.ckpt").vector("a")
    assert np.allclose(vector, [0.6, 0, 0.8], atol=1e-5) == freeze


def test_diverged_training_is_refused(command, small_job):
    outcome = command("train", *small_job, "optimizer.learning_rate=1e9")
    assert outcome.status == 1
    assert "optimizer.learning_rate" in outcome.err


def test_a_damaged_point_to_resume_costs_only_time(command, small_job, finished_run, tmp_path):
    run = shutil.copytree(finished_run, tmp_path / "run")
    (run / "metrics.json").unlink()
    (run / "resume.ckpt").write_bytes(b"cut off")
    assert "training starts again" in command("train", *small_job, "hydra.run.dir=run").err
    assert (run / "predictions.tsv").read_text() == (finished_run / "predictions.tsv").read_text()


def test_a_forgotten_language_is_not_taken_from_the_default_pair(command, tiny):
    outcome = command("train", *tiny, "source=por")
    assert outcome.status == 1
    assert "target" in outcome.err
