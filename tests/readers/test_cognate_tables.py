import unicodedata

import pytest

from seq2seq.errors import InputError
from seq2seq.readers.cognates import write_result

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


@pytest.mark.parametrize("gap", ["?", ""])
def test_the_gaps_of_the_users_own_table_are_filled(read, write, words, tmp_path, gap):
    rows = [["a", "b", "c", "status"], *([*row[1:], "checked"] for row in words)]
    rows[3][1] = gap
    data = {"train": write("own.tsv", rows), "test": None, "encoding": "utf-8"}
    corpus = read("cognates", train=data["train"])
    assert [(list(e.sources), e.language) for e in corpus.test] == [(["a", "c"], "b")]
    write_result(tmp_path / "result.tsv", {"data": data}, corpus.test, [("x", "y")])
    rows[3][1] = "x y"
    assert (tmp_path / "result.tsv").read_bytes() == write("expected.tsv", rows).read_bytes()


def test_a_table_without_gaps_is_refused(read, files):
    with pytest.raises(InputError, match="nothing to predict"):
        read("cognates", train=files["train"])


def test_the_result_has_the_shape_of_the_solutions(read, write, files, tmp_path):
    config = {"data": {**files, "encoding": "utf-8"}}
    test = read("cognates", **files).test
    write_result(tmp_path / "result.tsv", config, test, [("n", "u"), ("m", "u")])
    assert (tmp_path / "result.tsv").read_bytes() == write("s.tsv", SOLUTIONS).read_bytes()


def test_perfect_predictions_reproduce_sigtyps_solutions(read, real_data, tmp_path):
    for folder in (real_data / "sigtyp2022").iterdir():
        names = {"train": "training", "test": "test", "solutions": "solutions"}
        data = {key: folder / f"{name}-0.10.tsv" for key, name in names.items()}
        test = read("cognates", **data).test
        config = {"data": {**data, "encoding": "utf-8"}}
        write_result(tmp_path / "result.tsv", config, test, [each.targets[0] for each in test])
        solutions = unicodedata.normalize("NFC", data["solutions"].read_text("utf-8"))
        assert (tmp_path / "result.tsv").read_text("utf-8") == solutions, folder.name


def test_a_language_that_only_dev_rows_have_is_left_out(read, write, words, files):
    rows = [[*HEADER, "rare"], [*words[0], "m u"], *words[1:8]]
    train = write("train.tsv", rows)
    corpora = [read("cognates", train=train, test=files["test"], split_seed=n) for n in range(12)]
    assert any("no training pair has them: rare" in note for c in corpora for note in c.notes)
    for corpus in corpora:
        trained = {example.language for example in corpus.train}
        assert all({e.language, *e.sources} <= trained for e in corpus.dev)


def test_a_gap_that_cannot_be_filled_stays_marked(read, write, files, tmp_path):
    rows = [["COGID", "a", "b", "new"], ["1", "?", "", "m u"], ["2", "?", "m u", "?"]]
    data = files | {"test": write("test.tsv", rows)}
    corpus = read("cognates", **data)
    assert "left gaps open" in corpus.notes[0]
    config = {"data": {**data, "encoding": "utf-8"}}
    write_result(tmp_path / "result.tsv", config, corpus.test, [("n", "u")])
    assert (tmp_path / "result.tsv").read_text().splitlines()[1:] == ["1\t?\t\t", "2\tn u\t\t?"]


def test_a_trained_language_is_never_taken_for_names_or_remarks(read, write, files, tmp_path):
    rows = [["A", "b", "c"], ["mu", "?", "t u"], ["nu", "m u", "?"], ["?", "mutuku", "t u"]]
    data = files | {"test": write("test.tsv", rows)}
    test = read("cognates", **data).test
    assert [example.language for example in test] == ["b", "c", "a"]
    write_result(tmp_path / "r.tsv", {"data": {**data, "encoding": "utf-8"}}, test, [("x",)] * 3)
    assert (tmp_path / "r.tsv").read_text().splitlines()[1:] == ["\tx\t", "\t\tx", "x\t\t"]


def test_of_a_cells_synonyms_the_first_is_read(read, write, files):
    test = write("test.tsv", [HEADER, ["1", "?", "m u, n u", ""]])
    corpus = read("cognates", train=files["train"], test=test)
    assert corpus.test[0].sources == {"b": ("m", "u")}
    assert "first of a cell's synonyms (first on line 2)" in corpus.notes[0]
