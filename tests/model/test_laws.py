"""The sound laws, on made-up languages whose laws are known."""

import math
import pickle
import subprocess
import sys
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.errors import InputError
from seq2seq.model.laws import search
from seq2seq.model.laws.aligner import align
from seq2seq.model.laws.predictor import SoundLaws

CONSONANTS, VOWELS = "ptksmnlr", "aeiuɔ"


def made_up(count, seed):
    random = Random(seed)
    letters = [(CONSONANTS, VOWELS) * random.randint(2, 4) for _ in range(count)]
    return [tuple(map(random.choice, each)) for each in letters]


def evolve(word):
    """t > d between vowels, ɔ > w e, final u is lost, and e comes before initial s."""
    text = word[0] + "".join(word[1:]).replace("t", "d")
    return tuple("e" * (word[0] == "s") + text.removesuffix("u").replace("ɔ", "we"))


COGNATES = [(word, evolve(word)) for word in made_up(300, 0)]
STRANGERS = list(zip(made_up(150, 1), map(evolve, made_up(150, 2)), strict=True))
any_words = st.lists(st.sampled_from([*"ptsaɔuwe", "ʘ", "<end>"]), max_size=7).map(tuple)
quick = settings(derandomize=True, max_examples=40, deadline=None)


@pytest.fixture(scope="module")
def model():
    return SoundLaws.fit(COGNATES + STRANGERS)


def first(model, words):
    return [next(iter(each)) for each in model.candidates(words, 1)]


def test_alignment_tells_related_from_unrelated_pairs():
    related = [pair.related > 0.5 for pair in align(COGNATES + STRANGERS)]
    assert sum(related[:300]) >= 297
    assert sum(related[300:]) <= 5


def test_alignment_gives_a_segment_two_segments_or_none():
    word = tuple("pɔtaku")
    chunks = align([(word, evolve(word)), *COGNATES])[0].chunks
    assert ["".join(each) for each in chunks] == ["", "p", "we", "d", "a", "k", "", ""]


@quick
@given(st.lists(st.tuples(any_words, any_words), max_size=6))
def test_any_alignment_spells_its_target(pairs):
    for (source, target), pair in zip(pairs, align(pairs), strict=True):
        assert len(pair.chunks) == len(source) + 2
        assert sum(pair.chunks, ()) == target
        assert 0 <= pair.related <= 1


def test_laws_are_learned_in_spite_of_unrelated_pairs(model):
    words = made_up(100, 3)
    right = [each == evolve(word) for each, word in zip(first(model, words), words, strict=True)]
    assert sum(right) >= 95


def test_laws_are_learned_from_a_script_that_says_nothing_of_its_sounds():
    def syllables(word):
        return tuple(
            str(ord(a) * 1000 + ord(b)) for a, b in zip(word[::2], word[1::2], strict=True)
        )

    model = SoundLaws.fit([(syllables(word), word) for word in made_up(600, 8)])
    words = made_up(50, 9)
    assert first(model, list(map(syllables, words))) == words


def test_unseen_segments_are_copied(model):
    assert first(model, [tuple("pɔʘa")]) == [tuple("pweʘa")]


@quick
@given(st.lists(any_words, min_size=1, max_size=4), st.integers(2, 12))
def test_candidates_depend_on_neither_width_nor_batch(model, words, width):
    for word, wide in zip(words, model.candidates(words, width), strict=True):
        assert model.candidates([word], 1) == [dict(list(wide.items())[:1])]
        assert len(wide) <= width and all(wide)
        scores = list(wide.values())
        assert scores[1:] == sorted(scores[1:], reverse=True)
        assert scores == model.log_probabilities([(word, each) for each in wide])


def test_probabilities_of_all_short_words_sum_to_nearly_one():
    model = SoundLaws.fit(
        [(tuple(a), tuple(b)) for a, b in [("ab", "xy"), ("b", "y"), ("ba", "y")] * 9]
    )
    words = [word for size in range(8) for word in product("xyb", repeat=size)]
    for source in [("a", "b"), ("b",), ()]:
        scores = model.log_probabilities([(source, word) for word in words])
        assert 0.9 < sum(map(math.exp, scores)) <= 1


def test_probability_is_the_sum_over_all_cuts(model, monkeypatch):
    monkeypatch.setattr(search, "SLIP", 0)
    state = model.state() | {"share": 1 - 1e-15}
    certain, source = SoundLaws.from_state(state), ("ɔ", "u")
    outcomes, expected = certain._outcomes([source]), {}
    slots = zip(outcomes.words.symbols, outcomes.chances, strict=True)
    for cut in product(*(zip(outcomes.chunks[each], row, strict=True) for each, row in slots)):
        word = sum((chunk for chunk, _ in cut), ())
        expected[word] = expected.get(word, 0) + math.prod(chance for _, chance in cut)
    best = sorted(filter(None, expected), key=expected.get)[-10:]
    found = certain.candidates([source], 100)[0]
    assert [math.exp(found[word]) for word in best] == pytest.approx([expected[w] for w in best])


@quick
@given(any_words, any_words)
def test_every_target_has_a_finite_score(model, source, target):
    assert -math.inf < model.log_probabilities([(source, target)])[0] < 0


def test_an_unrelated_word_costs_about_what_it_would_without_a_source(model):
    sources, targets = made_up(100, 4), list(map(evolve, made_up(100, 5)))
    bits = -sum(model.log_probabilities(list(zip(sources, targets, strict=True)))) / math.log(2)
    entropy = sum(len(word) / 2 * math.log2(40) + math.log2(3) for word in made_up(100, 5))
    assert entropy < bits < 1.3 * entropy


def test_the_longest_words_are_learned_and_predicted():
    long = sum(made_up(70, 6), ())[:256]
    model = SoundLaws.fit([*COGNATES, (long, evolve(long)), (long, ("a",)), (("a",), long)])
    [found] = model.candidates([long], 20)
    assert len(found) == 20 and next(iter(found)) == evolve(long)
    pairs = [(long, evolve(long)), (long, ("a",)), (("a",), long), (long, ("ʘ" * 999,))]
    assert all(map(math.isfinite, model.log_probabilities(pairs)))


def test_a_saved_model_and_a_second_fit_predict_the_same(model):
    words, saved = made_up(20, 7), pickle.dumps(model.state())
    expected = model.candidates(words, 3)
    assert SoundLaws.from_state(pickle.loads(saved)).candidates(words, 3) == expected
    assert SoundLaws.fit(COGNATES + STRANGERS).candidates(words, 3) == expected
    assert len(saved) < 30_000


@quick
@given(st.lists(st.tuples(any_words, any_words), min_size=1, max_size=4), any_words)
def test_any_few_pairs_give_a_model_or_a_refusal(pairs, word):
    read, written = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if 0 < written <= 3 * read:
        [(found, score)] = SoundLaws.fit(pairs).candidates([word], 1)[0].items()
        assert found and -math.inf < score < 0
    else:
        with pytest.raises(InputError, match="does not suit"):
            SoundLaws.fit(pairs)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([(("a",), tuple("abcde"))] * 9, "5.0 times as long"),
        ([((str(each),), ("a",)) for each in range(2_001)], "2,001 different symbols"),
        ([(("a",) * 256, ("b",) * 256)] * 1_000, "too many to align"),
    ],
)
def test_data_that_laws_do_not_suit_is_refused(pairs, cause):
    with pytest.raises(InputError, match=cause):
        SoundLaws.fit(pairs)


def test_the_model_needs_no_torch():
    code = "import sys, seq2seq.model.laws.predictor; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
