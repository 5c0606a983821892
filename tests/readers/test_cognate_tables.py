import hashlib
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.data.examples import Prediction
from seq2seq.errors import InputError
from seq2seq.readers.edictor import align

HEADER = ["COGID", "a", "b", "c"]
TEST = [HEADER, ["7-1", "?", "m u", ""], ["7-2", "n u", "?", "t u"]]
SOLUTIONS = [HEADER, ["7-1", "n u", "", ""], ["7-2", "", "m u", ""]]


@pytest.fixture
def files(write, words):
    return {"train": write("train.tsv", [HEADER, *words]), "test": write("test.tsv", TEST)}


def test_each_cell_is_learned_from_the_rest_of_its_row(read, files, words):
    corpus = read("cognates", **files)
    assert (len(corpus.train), len(corpus.dev)) == (144, 6)
    assert {e.info["row"] for e in corpus.dev}.isdisjoint(e.info["row"] for e in corpus.train)
    rows = {name: dict(zip("abc", cells, strict=True)) for name, *cells in words}
    for example in corpus.train:
        assert example.language not in example.sources
        cells = {**example.sources, example.language: example.targets[0]}
        assert {name: " ".join(word) for name, word in cells.items()} == rows[example.info["row"]]


def test_solutions_add_golds_and_nothing_else(read, write, files):
    blind = read("cognates", **files)
    scored = read("cognates", **files, solutions=write("solutions.tsv", SOLUTIONS))
    assert (blind.train, blind.dev) == (scored.train, scored.dev)
    expected = [{"b": ("m", "u")}, {"a": ("n", "u"), "c": ("t", "u")}]
    assert [e.sources for e in blind.test] == [e.sources for e in scored.test] == expected
    assert [e.targets for e in blind.test] == [(), ()]
    assert [e.targets for e in scored.test] == [(("n", "u"),), (("m", "u"),)]
    with pytest.raises(InputError, match="no b solution for row 7-2"):
        read("cognates", **files, solutions=write("solutions.tsv", SOLUTIONS[:2]))


@pytest.mark.parametrize("key", ["test", "solutions"])
def test_a_test_without_gaps_is_refused(read, files, key):
    with pytest.raises(InputError, match="nothing to predict"):
        read("cognates", train=files["train"], **{key: files["train"]})


def test_a_language_that_only_dev_rows_have_is_left_out(read, write, words, files):
    rows = [[*HEADER, "rare"], [*words[0], "m u"], *words[1:8]]
    train = write("train.tsv", rows)
    corpora = [read("cognates", train=train, test=files["test"], split_seed=n) for n in range(12)]
    assert any("no training pair has them: rare" in note for c in corpora for note in c.notes)
    for corpus in corpora:
        trained = {example.language for example in corpus.train}
        assert all({e.language, *e.sources} <= trained for e in corpus.dev)


def outputs(corpus, *words):
    return corpus.outputs([Prediction(tuple(word.split()), -1.0, 0.25) for word in words])


@pytest.mark.parametrize("gap", ["?", ""])
def test_the_users_own_table_is_filled_as_it_was_read(read, write, words, gap):
    rows = [["a", "b", "c", "status"], *([*row[1:], "checked"] for row in words)]
    rows[3][1] = gap
    path = write("own.tsv", rows)
    corpus, content = read("cognates", train=path), path.read_bytes()
    write("own.tsv", [rows[0], ["m u", "m u", "m u"], *rows[1:]])
    assert [(list(it.sources), it.language) for it in corpus.test] == [(["a", "c"], "b")]
    rows[3][1] = "x y"
    assert outputs(corpus, "x y")["result.tsv"] == rows
    assert corpus.hashes == {str(path): hashlib.sha256(content).hexdigest()}


def test_perfect_predictions_reproduce_sigtyps_solutions(read, real_data):
    for name in ("allenbai", "davletshinaztecan", "mannburmish"):
        names = {"train": "training", "test": "test", "solutions": "solutions"}
        data = {
            key: real_data / "sigtyp2022" / name / f"{it}-0.10.tsv" for key, it in names.items()
        }
        corpus = read("cognates", **data)
        result = outputs(corpus, *(" ".join(it.targets[0]) for it in corpus.test))["result.tsv"]
        solutions = unicodedata.normalize("NFC", data["solutions"].read_text("utf-8"))
        assert list(map("\t".join, result)) == solutions.splitlines()


def test_a_gap_that_cannot_be_filled_stays_marked(read, write, files):
    rows = [["COGID", "a", "b", "new"], ["1", "?", "", "m u"], ["2", "?", "m u", "?"]]
    corpus = read("cognates", train=files["train"], test=write("test.tsv", rows))
    assert "left 2 gaps open" in corpus.notes[1]
    assert outputs(corpus, "n u")["result.tsv"][1:] == [["1", "?", "", ""], ["2", "n u", "", "?"]]


def test_a_trained_language_is_never_taken_for_names_or_remarks(read, write, files):
    rows = [["A", "b", "c"], ["mu", "?", "tuku"], ["nu", "m u", "tumu"], ["nu", "?", "tu"]]
    corpus = read("cognates", train=files["train"], test=write("test.tsv", rows))
    assert [list(example.sources) for example in corpus.test] == [["a", "c"]] * 2


def test_a_gloss_is_no_language(read, write, words):
    rows = [
        [str(n), "dog", *(it.replace(" ", "") for it in row[1:])] for n, row in enumerate(words)
    ]
    rows[0][2] = "?"
    corpus = read("cognates", train=write("t.tsv", [["COGID", "English gloss", *"abc"], *rows]))
    assert {example.language for example in corpus.train} == set("abc")
    assert outputs(corpus, "m u")["wordlist.tsv"][1][2] == "dog"


@pytest.mark.parametrize(
    ("name", "cell"), [("Page", "12"), ("Source", "Smith 1990"), ("Part of speech", "noun")]
)
def test_remarks_beside_unspaced_words_are_no_language(read, write, words, name, cell):
    rows = [[row[0], *(it.replace(" ", "") for it in row[1:]), cell] for row in words]
    rows[0][1] = "?"
    corpus = read("cognates", train=write("t.tsv", [[*HEADER, name], *rows]))
    assert {example.language for example in corpus.train} == set("abc")
    assert f"read the columns a, b, c; passed over the column {name}" in corpus.notes[0]


def test_a_dev_table_leaves_training_whole(read, write, files):
    corpus = read("cognates", **files, dev=write("dev.tsv", [HEADER, ["x", "m u", "", "nu"]]))
    assert len(corpus.train) == 150
    assert [(it.sources, it.language) for it in corpus.dev] == [
        ({"c": ("n", "u")}, "a"),
        ({"a": ("m", "u")}, "c"),
    ]


@pytest.fixture
def long_rows(words):
    """Language c has no word for the first concept, and an unrelated one for the second."""
    forms = [
        [name, row[0], row[index], "99" if (number, name) == (2, "c") else str(number)]
        for number, row in enumerate(words, 1)
        for index, name in enumerate("abc", 1)
        if (number, name) != (1, "c")
    ]
    header = ["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"]
    return [header, *([str(number), *form] for number, form in enumerate(forms, 1))]


def test_a_lingpy_file_is_filled_by_its_cognate_sets(read, write, long_rows, tmp_path):
    corpus = read("cognates", train=write("long.tsv", long_rows))
    assert {example.language for example in corpus.train} == set("abc")
    assert [(it.info["row"], it.language) for it in corpus.test] == [("1", "c")]
    header, *rows = outputs(corpus, "m u")["wordlist.tsv"]
    assert sorted(row[1:5] for row in rows if not row[6]) == sorted(it[1:] for it in long_rows[1:])
    write("wordlist.tsv", [header, *rows])
    lingpy = pytest.importorskip("lingpy")
    loaded = lingpy.Alignments(
        lingpy.Wordlist(str(tmp_path / "wordlist.tsv")), transcription="tokens"
    )
    predicted = [loaded[key] for key in loaded if loaded[key, "confidence"]]
    assert [(row[0], row[1], str(row[2]), row[3]) for row in predicted] == [
        ("c", "concept 0", "m u", 1)
    ]
    for cognate_set in loaded.msa["cogid"].values():
        assert len(set(map(len, cognate_set["alignment"]))) == 1


def test_each_job_of_a_sweep_gets_the_same_notes(read, write, long_rows):
    path = write("long.tsv", long_rows)
    first, second = (read("cognates", train=path).notes for _ in range(2))
    assert "skipped 1 set of fewer than two words" in first[0]
    assert first == second


def test_which_gaps_of_a_lingpy_file_are_filled(read, write, long_rows):
    def gaps(rows, **data):
        corpus = read("cognates", train=write("long.tsv", rows), **data)
        return [(example.info["row"], example.language) for example in corpus.test]

    assert gaps(long_rows, all_gaps=True) == [("1", "c"), ("2", "c"), ("99", "a"), ("99", "b")]
    assert gaps([*long_rows, ["200", "c", "concept 1", "?", "2"]]) == [("2", "c")]
    with pytest.raises(InputError, match="needs cognate sets"):
        gaps([row[:4] for row in long_rows])


def test_alignments_put_like_sounds_together():
    words = [tuple(word.split()) for word in ("t͡s aː n", "t ɑ n t", "d a n t e", "e d e n t")]
    assert [" ".join(align(words)[word]) for word in words] == [
        "- t͡s aː n - -",
        "- t ɑ n t -",
        "- d a n t e",
        "e d e n t -",
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from("ptsnaiu"), min_size=1, max_size=7).map(tuple), max_size=8)
)
def test_an_alignment_keeps_each_word_and_has_no_empty_column(words):
    aligned = align(words)
    assert [tuple(sound for sound in aligned[it] if sound != "-") for it in words] == words
    assert all(set(column) != {"-"} for column in zip(*aligned.values(), strict=True))


def test_predictions_in_a_runs_word_list_are_gaps_until_accepted(read, write, files):
    header, *rows = outputs(read("cognates", **files), "z z", "z z")["wordlist.tsv"]
    accepted = next(row for row in rows if row[-1])
    accepted[3], accepted[-1] = "z u", ""
    corpus = read("cognates", train=write("wordlist.tsv", [header, *rows]))
    learned = {word for example in corpus.train + corpus.dev for word in example.targets}
    assert (("z", "u") in learned, ("z", "z") in learned) == (True, False)
    assert [example.language for example in corpus.test] == ["b"]
    assert "CONFIDENCE" in " ".join(corpus.notes)


def test_a_lacking_concept_is_filled_for_the_sets_of_the_five_closest_languages(read, write):
    rows = [["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"]]
    for concept in range(40):
        for kin in range(9):  # language 8 is the closest to language 0, and language 1 the furthest
            cognate_set = concept * 10 + (0 if kin == 0 or 0 < concept <= 4 * kin else kin)
            if kin or concept:
                word = f"{'ptkmn'[concept % 5]} {'aeiouyɛɔ'[concept // 5]} s"
                rows.append([str(len(rows)), f"L{kin}", f"c{concept}", word, str(cognate_set)])
    gaps = read("cognates", train=write("list.tsv", rows)).test
    assert [(*each.sources, each.language) for each in gaps] == [
        (f"L{n}", "L0") for n in range(4, 9)
    ]
