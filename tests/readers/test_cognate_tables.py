import pytest

from seq2seq.errors import InputError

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


def test_a_table_without_gaps_is_refused(read, files):
    with pytest.raises(InputError, match="nothing to predict"):
        read("cognates", train=files["train"])


def test_a_language_that_only_dev_rows_have_is_left_out(read, write, words, files):
    rows = [[*HEADER, "rare"], [*words[0], "m u"], *words[1:8]]
    train = write("train.tsv", rows)
    corpora = [read("cognates", train=train, test=files["test"], split_seed=n) for n in range(12)]
    assert any("no training pair has them: rare" in note for c in corpora for note in c.notes)
    for corpus in corpora:
        trained = {example.language for example in corpus.train}
        assert all({e.language, *e.sources} <= trained for e in corpus.dev)
