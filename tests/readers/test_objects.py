import pandas as pd
import pytest

import seq2seq
from seq2seq.data.examples import Example
from seq2seq.data.units import Splitter
from seq2seq.errors import InputError
from seq2seq.readers import objects

SPLITTER = Splitter("segments", {"t͡s": 1, "a": 1, "k": 1})
WORDS = [("t͡s", "a"), ("k", "a")]


@pytest.mark.parametrize(
    "given",
    [
        [["t͡s", "a"], ["ќ/k", "a"]],
        ["t͡s a", "/ka/"],
        pd.Series(["t͡sa", "ka"], index=[7, 3]),
        pd.Series(WORDS),
        pd.DataFrame({"source": ["t͡sa", "ka"]}),
    ],
)
def test_every_call_takes_every_kind_of_input(given):
    examples = [Example({"source": word}, (word,)) for word in WORDS]
    assert objects.read_training(given, given, "segments", "segments") == examples
    assert objects.read_sources(given, SPLITTER, ["deu"]) == [{"deu": word} for word in WORDS]
    assert objects.read_targets(given, SPLITTER) == [(word,) for word in WORDS]
    assert seq2seq.evaluate(WORDS, given, given).accuracy == 1


def test_a_data_frame_has_a_column_for_each_source():
    frame = pd.DataFrame({"no": ["ka", None], "nan": ["?", "t͡sa"]}, dtype="string")
    expected = [{"no": WORDS[1]}, {"nan": WORDS[0]}]
    assert objects.read_sources(frame, SPLITTER, ["nan", "no"]) == expected
    examples = objects.read_training(frame, ["ka", "ka"], "segments", "segments")
    assert [example.sources for example in examples] == expected


def test_chinese_characters_are_words():
    found = objects.read_sources(["水", "火"], Splitter("characters", {"水": 1, "火": 1}), ["cmn"])
    assert found == [{"cmn": ("水",)}, {"cmn": ("火",)}]


def test_text_is_cut_as_the_predictions_are():
    scores = seq2seq.evaluate([["un", "chat", "dort"]], ["un chien dort"], ["a dog sleeps"])
    assert (scores.edit_distance, scores.copy_edit_distance) == (1, 3)
    assert seq2seq.evaluate([list("ice cream")], ["ice cream"], ["eis"]).edit_distance == 0


def test_a_gap_is_not_scored(capsys):
    scores = seq2seq.evaluate(["ka", "ku", []], pd.Series(["ka", None, "ti"]), ["ka"] * 3)
    assert (scores.count, scores.edit_distance) == (2, 1)
    assert "skipped 1 pair without a source or a target (item 2)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        (["h", "ʊ", "n", "t"], "list of words"),
        (["h", "aɪ", "ts"], "list of words"),
        ("ka", "list of words"),
    ],
)
def test_what_is_no_list_of_words_is_refused(sources, message):
    with pytest.raises(InputError, match=message):
        objects.read_sources(sources, SPLITTER, ["deu"])
