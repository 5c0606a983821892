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
        f"{test}: read the columns {header[0]} (source), {header[1]} (target); "
        "skipped 1 row without a source or a target (line 52)"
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
    assert "skipped 5 lines" in corpus.notes[0]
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


@pytest.mark.parametrize(
    "header", [["de", "nl"], ["deu", "nld"], ["german", "dutch"], ["stan1295", "dutc1256"]]
)
def test_language_codes_head_unspaced_pairs(read, write, pairs, header):
    path = write("p.tsv", [header, *([word.replace(" ", "") for word in row] for row in pairs)])
    assert texts(read("pairs", train=path, test=path).test) == pairs


def test_an_unspaced_first_pair_is_no_header(read, write, pairs):
    path = write("p.tsv", [["pata", "pato"], ["ʃita", "ʃito"], *pairs])
    assert texts(read("pairs", train=path, test=path).test)[0] == ["p a t a", "p a t o"]


def test_short_words_are_not_taken_for_codes(read, write):
    path = write("p.tsv", [[c + v, v + c] for c in "ktsnm" for v in "aeiou"])
    assert len(read("pairs", train=path, test=path).test) == 25


@pytest.mark.parametrize("typed", [["source=Dutch", "target=German"], ["pair=nld-de"]])
def test_named_languages_set_the_direction_of_every_file(read, write, pairs, typed):
    turned = [pair[::-1] for pair in pairs]
    train = write("train.tsv", [["German", "Dutch"], *pairs])
    dev = write("dev.tsv", [["nld", "deu"], *turned])
    corpus = read("pairs", *typed, train=train, dev=dev, test=train)
    assert texts(corpus.train) == texts(corpus.dev) == texts(corpus.test) == turned
    with pytest.raises(InputError, match=r"bare\.tsv: it needs a header"):
        read("pairs", *typed, train=train, test=write("bare.tsv", pairs))


def test_a_pair_is_a_label_but_never_a_wrong_one(read, write, pairs):
    for rows in (pairs, [["source", "target"], *pairs]):
        path = write("p.tsv", rows)
        assert texts(read("pairs", "pair=deu-nld", train=path, test=path).test) == pairs
    with pytest.raises(InputError, match="no column 'fra' among: German, Dutch"):
        read("pairs", "pair=deu-fra", train=write("p.tsv", [["German", "Dutch"], *pairs]))


def test_a_test_file_follows_the_training_files_header(read, write, pairs):
    train = write("train.tsv", [["concept", "German", "Dutch"], *(["x", *it] for it in pairs)])
    test = write("test.tsv", [["Dutch", "German"], *(pair[::-1] for pair in pairs)])
    assert texts(read("pairs", train=train, test=test).test) == pairs


@pytest.mark.parametrize("numbers", [[], ["0.9"], ["1.0", "0.02", "1.1", "1"], ["1E-03", "50%"]])
def test_a_pronouncing_dictionary(read, write, pairs, numbers):
    rows = [["pita", *numbers, "P IY1 T AH0"], ["pita(2)", *numbers, "P IH1 T"], ["a", "AH0"]]
    test = write("test.dict", rows)
    corpus = read("pairs", train=write("p.tsv", pairs), test=test, source_unit="characters")
    assert texts(corpus.test) == [["p i t a", "P IY1 T AH0", "P IH1 T"], ["a", "AH0"]]


@pytest.mark.parametrize("between", [" ", "  ", "\t", " 0.9 ", "\t0.9 0.1 "])
def test_a_dictionary_in_cmus_format(read, write, pairs, between):
    lines = ["pita|P IY1 T # foreign", "pita(2)|P IH1 T AH0", "tap|T AE1 P", "a|AH0"]
    test = write("test.dict", "\n".join([";;; a comment", *lines]).replace("|", between))
    corpus = read("pairs", train=write("p.tsv", pairs), test=test, source_unit="characters")
    expected = [["p i t a", "P IY1 T", "P IH1 T AH0"], ["t a p", "T AE1 P"], ["a", "AH0"]]
    assert texts(corpus.test) == expected


def test_opening_comments_are_no_pairs_but_boundaries_are_sounds(read, write, pairs):
    path = write("p.tsv", [["# from my notes", "2024"], *pairs])
    assert texts(read("pairs", train=path, test=path).test) == pairs
    path = write("p.tsv", [["# de", "nl"], *pairs])
    assert texts(read("pairs", train=path, test=path, header=True).test) == pairs
    bounded = [[f"# {word} #" for word in pair] for pair in pairs]
    path = write("p.tsv", bounded)
    assert texts(read("pairs", train=path, test=path).test) == bounded


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("", "dog\t{}\t{}", "line 1: column 1 does not look like IPA"),
        ("", "{}\tNOUN\t{}", "line 1: column 2 does not look like IPA"),
        ("", "0.5\t{}\t{}", "line 1: the first column holds numbers"),
        ("DOCULECT\tCONCEPT\tTOKENS\n", "a\tdog\t{}", "Use task=wordlist"),
    ],
)
def test_what_is_no_word_is_not_paired(read, write, pairs, header, row, message):
    with pytest.raises(InputError, match=message):
        read("pairs", train=write("p.tsv", header + "\n".join(row.format(*it) for it in pairs)))


def test_smaller_training_sets_are_parts_of_larger_ones(read, write, pairs):
    path = write("p.tsv", pairs)
    whole, large, small = (read("pairs", train=path, train_size=n) for n in (None, 20, 10))
    assert (len(small.train), len(large.train)) == (10, 20)
    assert sources(small.train) < sources(large.train) < sources(whole.train)
    assert (small.dev, small.test) == (whole.dev, whole.test)
    with pytest.raises(InputError, match="train_size=38, but there are 37"):
        read("pairs", train=path, train_size=38)
