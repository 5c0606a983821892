"""The values of the settings that a recipe leaves at `auto`, from the training data."""

from seq2seq.config.keys import Plain
from seq2seq.config.schema import Settings
from seq2seq.data.examples import Corpus


def sized(settings: Settings, corpus: Corpus) -> Plain:
    """A value for each key of `schema.SIZED`."""
    return {}
