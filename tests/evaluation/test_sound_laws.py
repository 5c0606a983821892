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


def test_a_word_with_many_partners_is_less_likely_cognate_with_each(family):
    pair = (tuple("balesu"), tuple("bonifa"))
    rivals = [(pair[0], word) for word in words(3, 9)]
    alone, among = (Cognacy.learn([pair, *more, *family]).of_training[0] for more in ([], rivals))
    assert among < 0.8 * alone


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
    laws = find_laws(pairs, [1.0] * 200)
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


def test_one_root_makes_no_law():
    pairs = [(word, word) for word in words(300, 1)]
    pairs += [(tuple(f"filo{end}"), tuple(f"fiʎo{end}")) for end in ("sa", "sen", "si", "sur")]
    assert not changes(find_laws(pairs, [1.0] * len(pairs)))


def test_a_condition_that_nearly_always_holds_is_no_condition(family):
    frames = product("ptk", "aeiou", "ao")
    pairs = [
        ((first, left, "ɲ", right), (first, left, "ɲnnjɲ"[index % 5 - index // 5 % 2], right))
        for index, (first, left, right) in enumerate(frames)
    ]
    pairs += [(tuple("ɲal"), tuple("ɲal")), *family[:400]]
    rows = [row for row in find_laws(pairs, [1.0] * len(pairs)).rows() if row["source"] == "ɲ"]
    assert rows
    assert not any("/" in row["rule"] for row in rows)


def fits(row, word, place):
    members = dict(each.split(" = ") for each in row["classes"].split("; ") if each)
    left, _, right = row["rule"].partition(" / ")[2].partition("_")
    around = [
        *zip(left.split()[::-1], [*word[: max(place, 0)][::-1], "#"], strict=False),
        *zip(right.split(), [*word[place + 1 :], "#"], strict=False),
    ]
    return all(each in members.get(name, name).split() for name, each in around)


def run_as_listed(rows, word):
    """What a reader would do who has only the rows and the manual."""
    result = []
    for place, segment in enumerate(["∅", *word, "∅"], -1):
        fitting = (row for row in rows if row["source"] == segment and fits(row, word, place))
        result += next((row["target"] for row in fitting), segment).replace("∅", "").split()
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


@pytest.mark.parametrize("languages", [("spa", "ita"), ("fin", "ekk")])
def test_real_rows_run_as_the_laws_do(languages):
    pairs = real_pairs(*languages)
    laws = laws_of(pairs)
    rows = list(laws.rows())
    assert all(run_as_listed(rows, word) == laws.apply(word) for word, _ in pairs)
