import pytest

from seq2seq.data.phonetics import classes, features


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("ç", "consonant voiceless palatal fricative"),
        ("t͡ʃʰ", "consonant voiceless postalveolar sibilant affricate aspirated"),
        ("ᵑɡ", "consonant voiced dorsal plosive"),
        ("n̥", "consonant voiceless alveolar nasal"),
        ("j", "consonant voiced palatal glide"),
        ("ɚ", "vowel mid rhotic"),
        ("ɿ", "vowel high back"),
        ("ǒː", "vowel mid back rounded long"),
        ("aɪ", "vowel low front"),
        ("⁵⁵", "tone"),
        ("˥˩", "tone"),
        *((symbol, "") for symbol in ("+", "7", "AH0", "ж", "平", ".")),
    ],
)
def test_natural_classes(segment, expected):
    assert classes(segment) == set(expected.split())


def test_like_sounds_share_features():
    assert "plosive" not in features("ç")
    assert {"t", "ʲ", "plosive", "palatal"} <= features("tʲ")
    assert {"high", "front"} <= features("j") & features("aɪ")
