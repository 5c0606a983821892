import csv
import random
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.evaluation.cognacy import Cognacy
from seq2seq.evaluation.correspondences import find_laws
from seq2seq.model.laws.aligner import align

FORMS = Path(__file__).parents[3] / "shared/data/northeuralex/northeuralex-0.9-forms.tsv"
VOWELS, CONSONANTS = "aeiouɔ", "ptkbdmnlrsf"


def words(count, seed):
    pick = random.Random(seed).choice
    shapes = ["CVCV", "CVCVC", "CVCCV", "VCVC", "sCVCV", "CVCVCV"]
    sounds = {"C": CONSONANTS, "V": VOWELS, "s": "s"}
    return [tuple(pick(sounds[kind]) for kind in pick(shapes)) for _ in range(count)]


def descend(word):
    padded, result = ("#", *word, "#"), []
    for left, sound, right in zip(padded, word, padded[2:], strict=False):
        if sound == "t" and left in VOWELS and right in VOWELS:
            sound = "ð"
        elif sound == "k" and right in "ie":
            sound = "t͡ʃ"
        elif sound == "ɔ":
            sound = "w e"
        elif sound == "n" and right == "#":
            sound = ""
        result += sound.split()
    return tuple(result)


@pytest.fixture(scope="module")
def family():
    """400 cognates, and then 150 pairs that are none."""
    cognates = [(word, descend(word)) for word in words(400, 1)]
    return cognates + list(zip(words(150, 2), map(descend, words(150, 3)), strict=True))


def laws_of(pairs):
    return find_laws(pairs, Cognacy.learn(pairs).of_training)


def changes(laws):
    return {row["rule"]: row for row in laws.rows() if row["source"] != row["target"]}


def share(chances):
    return fmean(chance >= 0.5 for chance in chances)


def test_cognates_are_told_from_other_pairs_in_training_and_in_test(family):
    judge = Cognacy.learn(family)
    assert share(judge.of_training[:400]) > 0.98
    assert share(judge.of_training[400:]) < 0.15
    assert share(judge([(word, descend(word)) for word in words(100, 4)])) > 0.98
    assert share(judge(list(zip(words(100, 5), words(100, 6), strict=True)))) < 0.15


def test_a_pair_is_not_believed_for_being_seen_or_repeated(family):
    odd = (tuple("ʒyʁøɣ"), tuple("qæɬɯp"))
    derived = [((*odd[0], vowel), (*odd[1], vowel)) for vowel in VOWELS]
    assert max(Cognacy.learn([odd] * 9 + derived + family).of_training[:15]) < 0.5


def test_regular_correspondences_count_without_any_likeness():
    cyrillic = str.maketrans(VOWELS + CONSONANTS, "аеиоуъпткбдмнлрсф")
    pairs = [(word, tuple("".join(word).translate(cyrillic))) for word in words(200, 1)]
    assert share(Cognacy.learn(pairs).of_training) > 0.95


def test_the_laws_behind_the_words_are_found_and_no_others(family):
    laws = laws_of(family)
    found = {rule: row["condition"] for rule, row in changes(laws).items()}
    assert found == {
        "t > ð / V_V": "between vowels",
        "k > t͡ʃ / _[front]": "before front vowel",
        "ɔ > w e": "everywhere",
        "n > ∅ / _#": "at the end",
    }
    assert all(laws.apply(word) == descend(word) for word in words(200, 7))
    assert laws.apply(("ʕ", "a", "t", "a")) == ("ʕ", "a", "ð", "a")


def test_a_row_counts_its_words_and_shows_its_exceptions():
    pairs = [(tuple(f"d{v}{c}d"), tuple(f"d{v}{c}t")) for v in "aeiou" for c in "lmnr"]
    pairs.append((tuple("dyld"), tuple("dyld")))
    rows = list(find_laws(pairs, [1.0] * 21).rows("".join, "".join))
    devoicing, rest = (row for row in rows if row["source"] == "d")
    assert (devoicing["target"], devoicing["count"], devoicing["out_of"]) == ("t", 20, 21)
    assert devoicing["examples"] == "dald → dalt; damd → damt; dand → dant"
    assert devoicing["exceptions"] == "dyld → dyld"
    assert (rest["rule"], rest["condition"], rest["count"]) == ("d > d", "elsewhere", 21)


def test_an_ending_is_an_insertion():
    pairs = [(word, (*word, "u", "ʃ")) for word in words(200, 1)]
    laws = find_laws(pairs, [1.0] * 200, align(pairs))
    assert laws.apply(tuple("pata")) == tuple("patauʃ")


@pytest.mark.parametrize("seed", range(3))
def test_chance_yields_no_laws(seed):
    unrelated = list(zip(words(600, seed), words(600, seed + 10), strict=True))
    assert share(Cognacy.learn(unrelated).of_training) < 0.02
    assert not list(laws_of(unrelated).rows())
    toss = random.Random(seed).random
    fickle = [
        (word, tuple("d" if each == "t" and toss() < 0.3 else each for each in word))
        for word in words(600, seed)
    ]
    laws = laws_of(fickle)
    assert [(rule, row["condition"]) for rule, row in changes(laws).items()] == [
        ("t > d", "sometimes")
    ]
    assert all(laws.apply(word) == word for word, _ in fickle)


def run_as_listed(rows, word):
    """What a reader would do who has only the `rule` column."""
    meanings = {"V": VOWELS, "C": CONSONANTS, "[front]": "ie"}
    result = []
    for place, segment in enumerate(word):
        for row in rows:
            change, _, where = row["rule"].partition(" / ")
            source, target = change.split(" > ")
            left, _, right = where.partition("_")
            around = [
                *zip(left.split()[::-1], [*word[:place][::-1], "#"], strict=False),
                *zip(right.split(), [*word[place + 1 :], "#"], strict=False),
            ]
            if source == segment and all(
                each in meanings.get(name, [name]) for name, each in around
            ):
                result += target.replace("∅", "").split()
                break
    return tuple(result)


def test_the_rows_alone_are_enough_to_run_the_laws(family):
    rows = list(laws_of(family).rows())
    assert all(run_as_listed(rows, word) == descend(word) for word in words(200, 8))


SYMBOLS = st.sampled_from(["a", "t", "aː", "V", "#", "_", "+", "⁵¹", "щ", "[", "nan"])
WORDS = st.lists(SYMBOLS, max_size=14).map(tuple)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(WORDS, WORDS), max_size=12), WORDS)
def test_any_words_get_chances_and_laws(pairs, word):
    judge = Cognacy.learn(pairs)
    chances = judge.of_training + judge([(word, word)]) + judge([])
    assert len(chances) == len(pairs) + 1
    assert all(0 <= chance <= 1 for chance in chances)
    laws = find_laws(pairs, [1.0] * len(pairs))
    assert set(laws.apply(word)) <= set(word).union(*(target for _, target in pairs))


@cache
def northeuralex():
    if not FORMS.exists():
        pytest.skip(f"needs {FORMS}")
    lexicons = defaultdict(lambda: defaultdict(list))
    with FORMS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            lexicons[row["Language_ID"]][row["Concept_ID"]].append(tuple(row["IPA"].split()))
    return lexicons


def real_pairs(source, target):
    sources, targets = northeuralex()[source], northeuralex()[target]
    return [pair for concept in sources for pair in product(sources[concept], targets[concept])]


def test_italian_to_spanish():
    pairs = real_pairs("ita", "spa")
    butterfly = (("f", "a", "r", "f", "a", "lː", "a"), tuple("maɾiposa"))
    assert Cognacy.learn(pairs).of_training[pairs.index(butterfly)] < 0.5
    rules = changes(laws_of(pairs))
    for start in ("t > ð / V_V", "k > ɣ / V_V", "o > w e", "e > j e", "s > e s / #_C"):
        assert any(rule.startswith(start) for rule in rules), start


def test_german_to_dutch_undoes_the_high_german_consonant_shift():
    rows = changes(laws_of(real_pairs("deu", "nld"))).values()
    shift = {("p͡f", "p"), ("f", "p"), ("t͡s", "t"), ("s", "t"), ("χ", "k"), ("t", "d")}
    assert shift <= {(row["source"], row["target"]) for row in rows}


def test_unrelated_languages_have_almost_no_cognates():
    assert share(Cognacy.learn(real_pairs("spa", "evn")).of_training) < 0.03
