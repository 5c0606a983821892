"""Words as people write them, through every reader."""

import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seq2seq.config.data import DATA
from seq2seq.data.units import Splitter, join
from seq2seq.errors import InputError
from seq2seq.readers import objects
from seq2seq.readers.inputs import read_inputs
from seq2seq.readers.tasks import read_corpus

WRITTEN = {
    "k i t a": [
        *("kita", "[kita]", "/kita/", "*kita", "*[kita]", "/ k i t a /", "[k i t a]", "⟨kita⟩"),
        *("(kita)", "kita-", "kita?", "kita (?)", "ki\u200bta", "kita,", "kita, ?", "kita(2)"),
        *("kita (sg, m)", "k i t a (sg; m)", "kita(sg.)", "(to) kita", "kita (a (b) c)"),
        *("kita [sg]", "kita ‘dog’", "/k i t a/ (n)", "kita (n)", "kita (sg/pl)"),
        *("kita(pl)", "kita（sg，m）", "［kita］", "«kita»", "“kita”", "kita†", "kita < *kitam"),
    ],
    "k i t a|k i t a n": ["kita(n)", "/kita(n)/", "k i t a (n)", "k i t a ( n )", "k i t a(n)"],
    "k i t a|k i tʰ a": ["kit(ʰ)a", "k i t(ʰ) a", "k i t (ʰ) a", "kit⁽ʰ⁾a"],
    "k i t a|k i t ə": [
        *("/kita/, /kitə/", "/kita/ [kitə]", "k i t a, k i t ə", "kita/kitə", "kita ~ kitə"),
        *("k i t a/k i t ə", "k i t a / k i t ə", "*kita; *kitə", "kita (m), kitə (f)"),
        *("/kita/ or /kitə/", "1. kita 2. kitə", "1) kita; 2) kitə", "kita，kitə", "kita～kitə"),
    ],
    "kʼ a": ["ќ/kʼ a", "[ќ/kʼ a]"],
    "m a j a": ["m a y/j a"],
    "k i t a ʃ oː": ["kita ʃoː", "/kita ʃoː/"],
    "k i t a ᵑɡ o": ["kitaᵑɡo"],
    "a ⁿr a ᵑǃ a": ["aⁿraᵑǃa"],
    "n a n": ["nan"],
    "N A": ["NA"],
    "": [
        "?",
        "-",
        "–",
        "N/A",
        "n/a",
        "#N/A",
        "#VALUE!",
        "[?]",
        "...",
        "(no data)",
        "[N/A]",
        "<NA>",
    ],
}


def spelled(words):
    return "|".join(map(" ".join, words))


@pytest.fixture
def readers(read, write, words):
    """Each way into the product, as a function from cells to their words."""

    def golds(corpus, key, count):
        examples = corpus.train + corpus.dev + corpus.test
        found = {key(example): example.targets for example in examples}
        return [found.get(str(number), ()) for number in range(count)]

    def rows(cells):
        return [[str(n), f"p {n}", cell] for n, cell in enumerate(cells)] + [w[:3] for w in words]

    def in_pairs(cells):
        path = write("p.tsv", [row[1:] for row in rows(cells)])
        corpus = read("pairs", train=path, test=path)
        return golds(corpus, lambda it: it.sources["source"][1], len(cells))

    def in_list(table):
        return lambda cells: golds(
            read("wordlist", "pair=a-b", path=write(f"w{id(table)}.tsv", table(rows(cells)))),
            lambda it: it.info["concept"],
            len(cells),
        )

    def long(rows):
        forms = [[name, row[0], row[i]] for row in rows for i, name in ((1, "a"), (2, "b"))]
        return [["DOCULECT", "CONCEPT", "IPA"], *forms]

    def in_cognates(cells):
        path = write("c.tsv", [["COGID", "a", "b"], *rows(cells), ["x", "?", "m u"]])
        corpus = read("cognates", train=path)
        corpus.test = []
        return golds(corpus, lambda it: it.language == "b" and it.info["row"], len(cells))

    def in_python(cells):
        _, sources, targets = zip(*rows(cells), strict=True)
        examples = objects.read_training(sources, targets, "segments", "segments")
        found = {example.sources["source"][1]: example.targets for example in examples}
        return [found.get(str(number), ()) for number in range(len(cells))]

    def in_predict(cells):
        path = write("in.tsv", [[f"p {n}", cell] for n, cell in enumerate(cells)])
        splitter = Splitter("segments", {})
        found = [[] for _ in cells]
        for example in read_inputs(path, splitter, ["a"], ["b"], target_splitter=splitter):
            found[int(example.sources["a"][1])] += example.targets
        return found

    wide = in_list(lambda rows: [["concept", "a", "b"], *rows])
    ways = in_pairs, wide, in_list(long), in_cognates, in_python, in_predict
    return dict(zip(["pairs", "wide", "long", "cognates", "python", "predict"], ways, strict=True))


@pytest.mark.parametrize("way", ["pairs", "wide", "long", "cognates", "python", "predict"])
def test_a_cell_gives_the_same_words_everywhere(readers, way):
    expected = {cell: words for words, cells in WRITTEN.items() for cell in cells}
    found = readers[way](list(expected))
    assert {cell: spelled(sorted(it)) for cell, it in zip(expected, found, strict=True)} == expected


SEGMENTS = st.lists(st.sampled_from(["p", "t͡s", "kʰ", "m", "ᵑɡ", "ʃ"]), min_size=2, max_size=3)
WAYS = [
    " ".join,
    "".join,
    lambda word: f"[{''.join(word)}]",
    lambda word: f"/{' '.join(word)}/",
    lambda word: f"*{''.join(word)}",
    lambda word: f"{''.join(word)} (sg, m)",
    lambda word: f"{' '.join(word)} (old)",
    lambda word: f"{''.join(word[:2])} {''.join(word[2:])}",
    lambda word: unicodedata.normalize("NFD", "".join(word)),
    lambda word: f"ќ/{' '.join(word)}",
]


@st.composite
def word_lists(draw):
    """A clean table, and one with the same words written in any of the listed ways."""
    clean, written = [["concept", "a", "b"]], [["concept", "a", "b"]]
    ways = st.sampled_from(draw(st.lists(st.sampled_from(WAYS), min_size=1, max_size=3)))
    between = draw(st.sampled_from([", ", "; ", " / ", " ~ "]))
    for number in range(15):
        cells = []
        for vowel in ("aː", "ẽ"):
            words = draw(st.lists(SEGMENTS, min_size=1, max_size=2))
            cells.append([[s for c in word for s in (c, vowel)] for word in words])
        cells[0][0] += ["i"] * number  # no two concepts share a pair
        clean.append([f"c{number}", *(", ".join(map(" ".join, cell)) for cell in cells)])
        written.append([f"c{number}", *(between.join(draw(ways)(w) for w in c) for c in cells)])
    gap = draw(st.sampled_from(["?", "-", "N/A", "#N/A"]))
    return [*clean, ["last", "m u", ""]], [*written, ["last", "m u", gap]]


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(word_lists())
def test_any_way_of_writing_a_list_gives_the_clean_lists_examples(write, tables):
    def examples(name, rows):
        block = {"encoding": "utf-8", "fold": 0, "split_seed": 0, "cognates_only": False}
        data = DATA["wordlist"](path=str(write(name, rows)), columns={}, **block)
        corpus = read_corpus("wordlist", data, ["a"], "b")
        return corpus.train, corpus.dev, corpus.test

    assert examples("clean.tsv", tables[0]) == examples("written.tsv", tables[1])


def test_unspaced_words_are_cut_into_the_segments_of_spaced_ones(readers):
    found = readers["pairs"](["h aɪ m", "maɪh", "aɪ"])
    assert list(map(spelled, found)) == ["h aɪ m", "m aɪ h", "aɪ"]


def test_a_column_of_phrases_is_not_taken_for_spaced(read, write, words):
    rows = [[c, a, b.replace(" ", "") + " ʃoː"] for c, a, b, _ in words]
    corpus = read("wordlist", "pair=a-b", path=write("w.tsv", [["concept", "a", "b"], *rows]))
    expected = {concept: f"{word} ʃ oː" for concept, _, word, _ in words}
    assert all(spelled(it.targets) == expected[it.info["concept"]] for it in corpus.train)


def test_a_question_mark_inside_words_is_a_sound(readers):
    assert list(map(spelled, readers["pairs"](["ta?a", "ta?"]))) == ["t a ? a", "t a ?"]


@pytest.mark.parametrize(
    ("unit", "text"),
    [("characters", "*a/b (c), d?"), ("words", "Yes, [he] (or she)?"), ("segments", "1 , -2 / 3")],
)
def test_text_that_is_not_ipa_keeps_its_punctuation(unit, text):
    examples = objects.read_training([text, "?"], [text, text], unit, unit)
    assert [join(example.targets[0], unit) for example in examples] == [text]


def test_hangul_is_learned_as_jamo_and_written_as_syllables():
    (word,) = objects.read_training(["한글"], ["한글"], "characters", "characters")[0].targets
    assert word == tuple(unicodedata.normalize("NFD", "한글"))
    assert objects.written(word, "characters") == ["한", "글"]
    assert Splitter("characters", dict.fromkeys(word, 1))("한글") == word
    assert Splitter("characters", {"한": 1})("한글") == ("한", "글")


def test_what_was_changed_is_counted(read, write, words):
    rows = [[f"[{a}]", "?" if number % 5 == 4 else b] for number, (_, a, b, _) in enumerate(words)]
    path = write("p.tsv", rows)
    assert read("pairs", train=path).notes == [
        f"{path}: removed notation from 50 words (first: line 1); "
        "skipped 10 rows without a source or a target (first: line 5)"
    ]


def test_too_many_optional_sounds_are_refused(readers):
    with pytest.raises(InputError, match="line 2: more than 6 optional"):
        readers["pairs"](["ka", "ka(n)" * 30])


def test_a_stray_unspaced_word_leaves_lone_segments_whole(readers):
    assert list(map(spelled, readers["pairs"](["kita", "oːɐ̯"]))) == ["k i t a", "oːɐ̯"]
