import importlib
import logging
import random
from pathlib import Path

import hydra
import numpy as np
import pytest
import torch

import seq2seq
from seq2seq.errors import InputError

SOURCES = [[a, b, c] for a in "dnks" for b in "aeiou" for c in "dlm"]
TARGETS = [["t" if segment == "d" else segment for segment in word] for word in SOURCES]


def test_it_learns_a_sound_change_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen = [index for index in range(len(SOURCES)) if index % 7]
    model = seq2seq.train_seq2seq(
        [SOURCES[index] for index in seen],
        [TARGETS[index] for index in seen],
        overrides=["model.members=1", "callbacks=none"],
    )
    predicted = seq2seq.predict(model, SOURCES[::7])
    scores = seq2seq.evaluate(predicted, TARGETS[::7], SOURCES[::7])
    assert scores.edit_distance < scores.copy_edit_distance / 2
    ranked = seq2seq.predict(model, SOURCES[::7], top_k=5)
    assert [candidates[0][0] for candidates in ranked] == predicted
    assert all(len(each) == 5 and all(score <= 0 for _, score in each) for each in ranked)
    assert not list(tmp_path.iterdir())


def test_it_agrees_with_the_command(command, finished_run):
    model = seq2seq.load(str(finished_run / "model.ckpt"))
    out = command("predict", f"checkpoint={finished_run}/model.ckpt", stdin="d a ɡ\n").out
    word = out.splitlines()[1].split("\t")[2].split()
    assert seq2seq.predict(model, [["d", "a", "ɡ"], ["d", "a", "g"], "dag"]) == [word] * 3
    assert seq2seq.predict(model, []) == []


def test_several_sources_as_dicts(tiny):
    sources = [{"no": word, "nan": word[::-1] if word[1] != "a" else None} for word in SOURCES]
    model = seq2seq.train_seq2seq(sources, TARGETS, tiny)
    predicted = seq2seq.predict(model, sources)
    assert seq2seq.evaluate(predicted, TARGETS, sources).count == len(SOURCES)
    with pytest.raises(InputError, match="Did you mean nan"):
        seq2seq.predict(model, [{"nann": ["a"]}])
    with pytest.raises(InputError, match="dict"):
        seq2seq.predict(model, [["a"]])


@pytest.mark.parametrize(
    ("sources", "targets", "overrides", "expected"),
    [
        (SOURCES, TARGETS[1:], [], "60 sources, but 59"),
        (SOURCES[:3], TARGETS[:3], [], "Too few"),
        ([], [], [], "Too few"),
        ([5] * 9, ["tal"] * 9, [], "list of segments"),
        ([[], *SOURCES], [["a"], *TARGETS], [], "empty"),
        ([["a", ""], *SOURCES], [["a"], *TARGETS], [], "empty"),
        (SOURCES, TARGETS, ["model=basline"], "baseline"),
        (SOURCES, TARGETS, ["data.test=words.tsv"], "no effect"),
        (SOURCES, TARGETS, ["experiment=slavic"], "sweep"),
    ],
)
def test_bad_training_input(sources, targets, overrides, expected):
    with pytest.raises(InputError, match=expected):
        seq2seq.train_seq2seq(sources, targets, overrides)


@pytest.mark.parametrize("options", [{"top_k": 0}, {"beam": 3}, {"beam_width": -1}])
def test_bad_decoding_settings(finished_run, options):
    with pytest.raises(InputError, match=next(iter(options))):
        seq2seq.predict(seq2seq.load(finished_run / "model.ckpt"), [["a"]], **options)


def test_scores_do_not_depend_on_the_unicode_form():
    scores = seq2seq.evaluate([["\u00e3"]], [["a\u0303"]], [["\u00e3"]])
    assert (scores.edit_distance, scores.copy_edit_distance) == (0, 0)


def test_arrays_iterators_and_the_gaps_of_pandas():
    sources = [{"near": np.array([1, 2]), "far": float("nan")}]
    scores = seq2seq.evaluate(iter([[1, 2]]), torch.tensor([[1, 2]]), sources)
    assert (scores.edit_distance, scores.copy_edit_distance) == (0, 0)


def test_several_sources_with_gaps_and_unseen_segments():
    sources = [{"a": a, "b": b} for a, b in zip(SOURCES, TARGETS, strict=True)]
    overrides = ["model.members=1", "trainer.max_epochs=8", "augment.unknown=0.5"]
    model = seq2seq.train_seq2seq(sources, TARGETS, overrides)
    gaps = [{"a": "d a l", "b": mark} for mark in (None, "?", ["?"], "-")]
    assert seq2seq.predict(model, gaps) == [["t", "a", "l"]] * 4
    assert seq2seq.predict(model, [{"a": "n a ǂ", "b": "ʘ a ǂ"}])[0][1:] == ["a", "ǂ"]
    one, other = seq2seq.predict(model, [{"a": "ʘ a", "b": "ǂ a"}, {"b": "ǂ a", "a": "ʘ a"}])
    assert one == other


def test_what_predict_is_given(finished_run):
    model = seq2seq.load(finished_run / "model.ckpt")
    assert seq2seq.predict(model, ["dal"], beam_width=None) == seq2seq.predict(model, ["dal"])
    for arguments in [("model.ckpt", ["dal"]), (model, None), (model, [5])]:
        with pytest.raises(InputError):
            seq2seq.predict(*arguments)


def test_the_callers_own_hydra_app_stays_as_it_was(tiny, finished_run):
    def state():
        levels = [
            logging.getLogger(name).level for name in ("", "pytorch_lightning", "lightning_fabric")
        ]
        draws = torch.get_rng_state().tolist(), random.getstate(), np.random.get_state()[1].tolist()
        name = hydra.compose(return_hydra_config=True).hydra.job.name
        return hydra.version.getbase(), name, levels, torch.get_num_threads(), draws

    importlib.import_module("pytorch_lightning")  # which sets its own level
    with hydra.initialize(job_name="theirs", version_base="1.2"):
        before = state()
        seq2seq.train_seq2seq(SOURCES, TARGETS, [*tiny, "seed=9", "trainer.threads=3"])
        seq2seq.predict(seq2seq.load(finished_run / "model.ckpt"), ["dal"])
        assert state() == before


def test_words_are_predicted_on_one_thread(finished_run):
    model, seen, before = seq2seq.load(finished_run / "model.ckpt"), [], torch.get_num_threads()
    model.network.encoder.register_forward_hook(lambda *_: seen.append(torch.get_num_threads()))
    torch.set_num_threads(2)
    seq2seq.predict(model, ["dal"])
    assert (set(seen), torch.get_num_threads()) == ({1}, 2)
    torch.set_num_threads(before)


def test_a_word_list_is_pivoted_and_fed_to_every_call():
    forms = seq2seq.read_wordlist(Path(__file__).parents[1] / "data/sample-forms.tsv")
    table = forms.pivot_table("segments", "concept", "language", aggfunc=list)
    train, test = table[20:], table[:20].copy()
    model = seq2seq.train_seq2seq(train.spa, train.ita, ["model=rules"])
    whole = seq2seq.predict(model, [words[0] for words in test.spa])
    test.loc[test.index[3], "spa"] = test.loc[test.index[5], "ita"] = np.nan
    test["predicted"] = seq2seq.predict(model, test[["spa"]])
    assert list(test.predicted) == [*whole[:3], None, *whole[4:]]
    assert seq2seq.predict(model, test.spa, top_k=2)[3] == []
    assert list(np.flatnonzero(np.isnan(seq2seq.score(model, test.spa, test.ita)))) == [3, 5]
    assert seq2seq.evaluate(test.predicted, test.ita, test.spa).count == 18


def test_confidences_are_those_of_the_command(command, finished_run):
    path = finished_run / "model.ckpt"
    out = command("predict", f"checkpoint={path}", "confidence=true", "top_k=3", stdin="dal\n").out
    expected = [float(line.split("\t")[-1]) for line in out.splitlines()[1:]]
    model = seq2seq.load(path)
    [ranked] = seq2seq.predict(model, ["dal"], top_k=3, confidence=True)
    assert [chance for _, _, chance in ranked] == pytest.approx(expected, abs=1e-4)
    assert [each[:2] for each in ranked] == seq2seq.predict(model, ["dal"], top_k=3)[0]
    assert seq2seq.predict(model, ["dal"], confidence=True) == [ranked[0][::2]]


@pytest.mark.parametrize("is_network", [False, True])
def test_a_model_lists_its_correspondences(tiny, tmp_path, is_network):
    model = seq2seq.train_seq2seq(SOURCES, TARGETS, tiny if is_network else ["model=rules"])
    model.save(tmp_path / "model.ckpt")
    laws = model.correspondences()
    assert list(laws.rule[laws.source != laws.target]) == ["d > t"]
    assert seq2seq.load(tmp_path / "model.ckpt").correspondences().equals(laws)


def test_a_runs_checkpoint_has_its_table_of_correspondences(finished_run):
    laws = seq2seq.load(finished_run / "model.ckpt").correspondences()
    assert laws.to_csv(sep="\t", index=False) == (finished_run / "correspondences.tsv").read_text()
    with pytest.raises(InputError, match="earlier release"):
        seq2seq.load(Path(__file__).parent / "decoding/stored/format-1.ckpt").correspondences()


def test_sound_laws_cannot_rerank(command, tmp_path):
    model = seq2seq.train_seq2seq(SOURCES, TARGETS, ["model=rules"])
    with pytest.raises(InputError, match="rerank"):
        seq2seq.predict(model, ["dal"], rerank=True)
    model.save(tmp_path / "model.ckpt")
    for setting, status in (("decoding.rerank=true", 1), ("decoding=beam", 0)):
        assert command("predict", "checkpoint=model.ckpt", setting, stdin="dal\n").status == status
