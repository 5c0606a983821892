import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.data.units import Splitter, join, segment_ipa
from seq2seq.errors import InputError

INVENTORY = {"a": 50, "ɪ": 9, "aɪ": 20, "t": 40, "s": 40, "t͡s": 5, "ɡ": 9, "aː": 9, "ẽ": 3, "n": 9}


@pytest.mark.parametrize(
    "spaced", ["t͡s aː n", "x ẽ ⁵⁵", "ˈ pʰ a ˥˩", "m a 35 m a", "ⁿd a", "kʷʼ ə̃ː t̪", "t͡ɕʰ i ⁵⁵⁻²¹"]
)
def test_unspaced_ipa_is_cut_into_sounds(spaced):
    assert segment_ipa(spaced.replace(" ", "")) == tuple(spaced.split())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("t͡saɪn", "t͡s aɪ n"),
        ("t͡s a ɪ n", "t͡s a ɪ n"),
        ("aɪ", "aɪ"),
        ("ga:t", "ɡ aː t"),
        ("g a: t", "ɡ aː t"),
        ("te\u0303", "t ẽ"),
        ("tʲaʒ", "tʲ a ʒ"),
        ("ɡaːnta  sa", "ɡ aː n t a s a"),
    ],
)
def test_typed_words_are_cut_as_in_training(typed, expected):
    assert Splitter("segments", INVENTORY)(typed) == tuple(expected.split())


def test_a_look_alike_that_training_has_is_not_respelled():
    assert Splitter("segments", {"g": 1, "ɡ": 9, "a": 1})("gaɡ") == ("g", "a", "ɡ")


def test_an_unknown_number_stays_whole():
    assert Splitter("segments", {"5": 1, "1": 1})("51") == ("51",)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text('atsɪːʰ\u0361\u0303⁵ "', max_size=12))
def test_cutting_loses_nothing(text):
    word = Splitter("segments", INVENTORY)(text)
    typed = unicodedata.normalize("NFC", text).replace(" ", "")
    assert "".join(word).replace("t͡s", "ts") == typed.replace("t͡s", "ts")


def test_spellings_keep_their_spaces():
    assert join(Splitter("characters", {})(" ar  gael "), "characters") == "ar gael"


def test_sentences_are_tokenised_once():
    splitter = Splitter("tokens", {})
    tokenised = "a man &apos;s dog , &quot; rex &quot; , isn &apos;t 1,000 t-shirts ."
    assert join(splitter('A man\'s dog, "Rex", isn’t 1,000 T-shirts.'), "tokens") == tokenised
    assert join(splitter(tokenised), "tokens") == tokenised


@pytest.mark.parametrize("text", ["a " * 257, "a" * 257, "a" * 100_000])
def test_a_word_past_the_limit_is_refused(text):
    with pytest.raises(InputError, match="too long"):
        Splitter("segments", INVENTORY)(text)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((word, "t͡s aː n") for word in ("tsaːn", "ʦaːn", "ts aː n", "ˈt͡saːn", "ˈ t͡s aː n")),
        ("ɪn ta", "ɪ n t a"),
        ("t a nt", "t a n t"),
        ("Ta.na", "t a n a"),
        ("n aʊ", "n aʊ"),
    ],
)
def test_typed_words_are_written_as_training_would_have(typed, expected):
    assert Splitter("segments", INVENTORY)(typed) == tuple(expected.split())


def test_a_diphthong_is_found_with_or_without_its_arch():
    assert Splitter("segments", {"h": 9, "a": 9, "ʊ": 9, "aʊ̯": 3})("haʊ") == ("h", "aʊ̯")
    assert Splitter("segments", {"h": 9, "aʊ": 3})("haʊ̯") == ("h", "aʊ")


def test_a_model_keeps_the_marks_that_it_knows():
    assert Splitter("segments", {"ˈ": 1, "ts": 1, "A": 1, "a": 1})("ˈt͡sAa") == ("ˈ", "ts", "A", "a")
