import gzip

import pytest

from seq2seq.data.units import Splitter
from seq2seq.errors import InputError


def texts(examples):
    return [[" ".join(each.sources["source"]), *map(" ".join, each.targets)] for each in examples]


def sources(examples):
    return {example.sources["source"] for example in examples}


@pytest.fixture
def pairs(words):
    return [row[1:3] for row in words]


def test_given_splits_are_whole_and_in_order(read, write, pairs):
    test = [
        ["n a n", "n u"],
        pairs[0],
        pairs[0],
        ['" a', 'b "'],
        ["aɪ", "ts"],
        [pairs[0][0], "m u"],
    ]
    files = {"train": pairs[:40], "dev": pairs[40:], "test": test}
    corpus = read("pairs", **{name: write(name, rows) for name, rows in files.items()})
    assert [texts(corpus.train), texts(corpus.dev), texts(corpus.test)] == list(files.values())
    assert corpus.notes == ["Test pairs scored as given, although training has them too: 2"]


def test_a_made_split_keeps_a_source_on_one_side_with_all_its_golds(read, write, pairs):
    corpus = read("pairs", train=write("p.tsv", pairs + [[source, "m u"] for source, _ in pairs]))
    assert (len(corpus.train), len(corpus.dev), len(corpus.test)) == (74, 3, 10)
    assert len(sources(corpus.train) | sources(corpus.dev) | sources(corpus.test)) == 50
    assert all(len(example.targets) == 2 for example in corpus.test)


def test_an_unspaced_test_file_is_cut_like_the_training_file(read, write, pairs):
    train = write("train.tsv", [*pairs, ["aɪ n", "ts u"]])
    corpus = read("pairs", train=train, test=write("test.tsv", "maɪn\ttsa\n"))
    assert texts(corpus.test) == [["m aɪ n", "ts a"]]


def test_spellings_may_hold_spaces(read, write, pairs):
    test = write("test.tsv", "ar gael\ta r ɡ aːɨ̯ l\n")
    corpus = read("pairs", train=write("train.tsv", pairs), test=test, source_unit="characters")
    assert corpus.test[0].sources["source"] == tuple("ar gael")


@pytest.mark.parametrize("header", [["deu", "nld"], ["Old Norse", "Icelandic"], ["src", "tgt"]])
def test_a_header_is_skipped_and_reported(read, write, pairs, header):
    test = write("test.tsv", [header, *pairs, ["a n"]])
    corpus = read("pairs", train=write("train.tsv", pairs), test=test)
    assert texts(corpus.test) == pairs
    assert corpus.notes[0] == (
        f"{test}: by its header, read {header[0]} as the source of {header[1]}; "
        "skipped 1 row: no source or no target (line 52)"
    )


def test_numbered_rows_need_a_header(read, write, pairs):
    rows = [[str(number), *pair[::-1]] for number, pair in enumerate(pairs)]
    with pytest.raises(InputError, match="first column holds numbers"):
        read("pairs", train=write("p.tsv", rows))
    path = write("p.tsv", [["id", "target", "source"], *rows])
    assert texts(read("pairs", train=path, test=path).test) == pairs


def test_tatoeba_translations_are_alternative_references(read, write):
    rows = [[f'"Go {n}," I said.', f"{verb} {n} !", "CC-BY"] for n in range(50) for verb in "AB"]
    corpus = read("en_fr", path=write("fra.txt", rows))
    assert sources(corpus.test).isdisjoint(sources(corpus.train + corpus.dev))
    assert len(corpus.test) == 10
    for source, *references in texts(corpus.test):
        assert references == [row[1] for row in rows if row[0] == source] != []


def test_an_unquoted_comma_in_a_sentence_is_refused(read, write):
    with pytest.raises(InputError, match="line 10: 3 cells"):
        read("en_fr", path=write("fra.csv", "Go.,Va !\n" * 9 + "Yes, go.,Oui.\n"))


@pytest.mark.parametrize(("infix", "unit"), [("", "words"), (".lc.norm.tok", "tokens")])
def test_a_folder_of_parallel_files(read, write, tmp_path, infix, unit):
    for name in ("train", "val", "test_2016_flickr"):
        write(f"{name}{infix}.en", "a , b\n\n" * 5 + f"{name}\n")
        write(f"{name}{infix}.fr", "c d\ne\n" * 5 + "f\n\n")
    corpus = read("en_fr", path=tmp_path)
    assert corpus.source_unit == corpus.target_unit == unit
    assert texts(corpus.dev) == [["a , b", "c d"]] * 5 + [["val", "f"]]
    assert "skipped 5 rows" in corpus.notes[0]
    write(f"val{infix}.fr", "c d\n")
    with pytest.raises(InputError, match=r"11 lines, but .* has 1"):
        read("en_fr", path=tmp_path)


def test_toy_targets_reverse_the_start_of_unseen_sequences(read):
    corpus = read("toy_reverse")
    assert (len(corpus.train), len(corpus.test)) == (4000, 1000)
    assert sources(corpus.test).isdisjoint(sources(corpus.train + corpus.dev))
    for example in corpus.test:
        first, second, third, _, _, _ = example.sources["source"]
        assert example.targets == ((third, second, first),)
    assert {int(n) for source in sources(corpus.train) for n in source} == set(range(1, 51))
    with pytest.raises(ValueError, match="allow only 64"):
        read("toy_reverse", max_value=2)


@pytest.mark.parametrize("header", [["fra", "eng"], ["IPA", "Spelling"]])
def test_a_header_of_names_does_not_turn_the_pairs_round(read, write, pairs, header):
    path = write("p.tsv", [header, *pairs])
    assert texts(read("pairs", train=path, test=path).test) == pairs


def test_english_is_found_by_a_header_or_behind_tatoebas_numbers(read, write, pairs):
    expected = read("en_fr", path=write("plain.tsv", pairs)).train
    turned = [["French", "English"], *(pair[::-1] for pair in pairs)]
    numbered = [["12", english, "34", french] for english, french in pairs]
    for rows in (turned, numbered):
        assert read("en_fr", path=write("fra.tsv", rows)).train == expected


def test_a_quoted_cell_may_hold_a_tab(read, write, pairs):
    path = write("p.tsv", [['"a\tn"', "m u"], ['"t u"', '"k\tu"'], *pairs])
    assert texts(read("pairs", train=path, test=path).test[:2]) == [["a n", "m u"], ["t u", "k u"]]


def test_tokenising_agrees_with_multi30k(real_data):
    splitter = Splitter("tokens", {})
    raw = gzip.decompress((real_data / "multi30k/raw/val.en.gz").read_bytes()).decode().splitlines()
    published = (real_data / "multi30k/tok/val.lc.norm.tok.en").read_text("utf-8").splitlines()
    tokens = [tuple(line.split()) for line in published]
    assert list(map(splitter, published)) == tokens
    assert sum(splitter(line) == gold for line, gold in zip(raw, tokens, strict=True)) > 1005
