import pytest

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
        (["dal"] * 9, ["tal"] * 9, [], "list of segments"),
        ([[], *SOURCES], [["a"], *TARGETS], [], "empty"),
        (SOURCES, TARGETS, ["model=basline"], "baseline"),
    ],
)
def test_bad_training_input(sources, targets, overrides, expected):
    with pytest.raises(InputError, match=expected):
        seq2seq.train_seq2seq(sources, targets, overrides)


@pytest.mark.parametrize("options", [{"top_k": 0}, {"beam": 3}, {"beam_width": -1}])
def test_bad_decoding_settings(finished_run, options):
    with pytest.raises(InputError, match=next(iter(options))):
        seq2seq.predict(seq2seq.load(finished_run / "model.ckpt"), [["a"]], **options)
