"""How large an input may be. Each limit lies well above what real data needs."""

from seq2seq.data.examples import Word
from seq2seq.errors import InputError

MAX_LENGTH = 256  # symbols in a word or sentence
MAX_CHARACTERS = 2_000  # characters in a word or sentence
MAX_LINE_CHARACTERS = 100_000
MAX_FILE_BYTES = 500_000_000  # unpacked; the input of predict.py streams and has no limit
MAX_BEAM_WIDTH = 1_000
MIN_TRAINING_EXAMPLES = 5


def check_length(word: Word) -> Word:
    """Return the word, or refuse it if it is too long to train on or translate."""
    if len(word) > MAX_LENGTH:
        raise InputError(f"too long: {len(word):,} symbols, and the limit is {MAX_LENGTH}")
    return word


def check_characters(text: str) -> str:
    """Return the text of one word or sentence, or refuse it before time is spent on cutting it."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"too long: {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    return text
