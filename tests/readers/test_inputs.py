import io
import itertools
import sys

import pytest

from seq2seq.data.units import Splitter
from seq2seq.errors import InputError
from seq2seq.readers.inputs import read_inputs


def inputs(path, sources=("deu",), targets=("nld",), unit="segments"):
    return list(read_inputs(path, Splitter(unit, {}), list(sources), list(targets)))


@pytest.mark.parametrize(
    "text",
    [
        "n a n\nh ʊ n t\n",
        "\ufeffnan\r\n\r\nhʊnt",
        "source\nn a n\nh  ʊ\u00a0n t\n",
        "# Exported: today\nMy words\n\nWord\nn a n\nh ʊ n t\n",
        "```tsv\nword\nn a n\nh ʊ n t\n```\n",
        "German\nnan\nhʊnt\n",
        "# a comment\nnan\nhʊnt\n",
        "/nan/, /hʊnt/\n",
        "nan,bread\nhʊnt,dog\n",
        "gloss, IPA\nbread, nan\ndog, hʊnt\n",
        "n a n\tx\nh ʊ n t\ty\n",
        'My words\ngloss;DEU\nbread;"n a n"\ndog;h ʊ n t\n',
    ],
)
def test_words_as_saved(write, text):
    words = [example.sources["deu"] for example in inputs(write("in.txt", text))]
    assert words == [("n", "a", "n"), ("h", "ʊ", "n", "t")]


def test_a_lone_row_is_not_taken_for_language_codes(write):
    assert [it.info["source"] for it in inputs(write("in.txt", "man\tmin\n"))] == ["man"]


def test_sentences_keep_commas_and_quotes(write):
    lines = ["source", '"Yes," she said.', "No, never."]
    examples = inputs(write("in.txt", "\n".join(lines)), unit="words")
    assert [example.info["source"] for example in examples] == lines


def test_skipped_lines_are_reported_beside_the_output(write, capsys):
    inputs(write("in.txt", "a\n\nb\n"))
    printed = capsys.readouterr()
    assert (printed.out, "skipped 1 empty row (line 2)" in printed.err) == ("", True)


def test_endless_standard_input_streams(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:4] = b"a b\n"
            return 4

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    examples = read_inputs(None, Splitter("segments", {}), ["deu"], ["nld"])
    assert len(list(itertools.islice(examples, 3))) == 3


def test_a_table_of_several_sources(write):
    path = write("in.csv", "gloss,POL,ces\ndog,p j ɛ s,p ɛ s\neye,,o k o\n")
    assert [example.sources for example in inputs(path, ["ces", "pol", "rus"], ["slk"])] == [
        {"ces": ("p", "ɛ", "s"), "pol": ("p", "j", "ɛ", "s")},
        {"ces": ("o", "k", "o")},
    ]
    with pytest.raises(InputError, match="header names some of: ces, pol"):
        inputs(write("in.txt", "p ɛ s\n"), ["ces", "pol"], ["slk"])


def test_several_targets_fill_marked_cells_or_else_empty_ones(write):
    path = write("in.csv", "COGID,a,b,c\nx,?,m u,\ny,,m u,\nz,n u,m u,t u\n")
    found = [(each.info["row"], each.language) for each in inputs(path, "abc", "abc")]
    assert found == [("x", "a"), ("y", "a"), ("y", "c")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("1\tka\n", "holds numbers"), ("a\n" + "a " * 300, "line 2: too")],
)
def test_bad_input_names_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        inputs(write("in.txt", text))


def test_a_table_without_a_gap_is_told_what_it_lacks(write):
    with pytest.raises(InputError, match=r"no \? in a column"):
        inputs(write("in.csv", "a\nm u\n"), "ab", "ab")


def test_a_gap_in_an_unknown_language_fills_no_other_cell(write):
    path = write("in.csv", 'COGID,a,b,new\nx,,m u,?\ny,?,"m u, n u",\n')
    found = [(each.info["row"], each.sources) for each in inputs(path, "ab", "ab")]
    assert found == [("y", {"b": ("m", "u")})]


def test_unknown_symbols_are_named_and_gaps_are_skipped(write, capsys):
    splitter = Splitter("segments", {"k": 1, "a": 1})
    examples = list(read_inputs(write("in.txt", "/ka/\n?\nǃaǂ\n"), splitter, ["a"], ["b"]))
    assert [example.info["source"] for example in examples] == ["/ka/", "ǃaǂ"]
    assert capsys.readouterr().err.endswith(
        "in.txt: the model does not know the symbols 'ǃ', 'ǂ'; removed notation from 1 word "
        "(line 1); skipped 1 row without a word (line 2)\n"
    )


def test_pairs_to_score_are_cut_by_each_sides_own_splitter(write):
    splitters = Splitter("characters", {}), Splitter("segments", {"t͡s": 1, "a": 1})

    def scored(text, sources):
        found = read_inputs(
            write("in.txt", text), splitters[0], sources, ["c"], "utf-8", splitters[1]
        )
        return [(example.sources, *example.targets) for example in found]

    expected = [({"a": ("z", "a")}, ("t͡s", "a"))]
    assert scored("za\ttsa\n", ["a"]) == scored("c,a\ntsa,za\n", ["a"]) == expected
    assert scored("a\tb\tc\nza\t?\ttsa\nzu\tzu\t?\n", ["a", "b"]) == expected
