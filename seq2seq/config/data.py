"""The `data` block of each task. The files in conf/task/ explain the keys.

A key added after a release has a default here, so that the runs stored before it still open.
"""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from seq2seq.config.section import Section
from seq2seq.data.limits import MAX_LENGTH
from seq2seq.data.split import FOLDS

Unit = Literal["segments", "characters", "words", "tokens"]
Fold = Annotated[int, Field(ge=0, lt=FOLDS)]


class Data(Section):
    split_seed: int


class Columns(Section):
    language: str | None
    concept: str | None
    form: str | None
    cognates: str | None


class WordListData(Data):
    path: str | None
    encoding: str
    fold: Fold
    cognates_only: bool
    columns: Columns


class PairsData(Data):
    train: str | None
    dev: str | None
    test: str | None
    source_unit: Unit
    target_unit: Unit
    header: bool | None
    encoding: str
    fold: Fold


class CognatesData(Data):
    train: str | None
    test: str | None
    solutions: str | None
    encoding: str


class SentencesData(Data):
    path: str | None
    header: bool | None
    encoding: str


class ToyData(Data):
    source_length: int = Field(ge=1, le=MAX_LENGTH)
    target_length: PositiveInt
    min_value: NonNegativeInt
    max_value: NonNegativeInt
    train_size: PositiveInt
    dev_size: PositiveInt
    test_size: PositiveInt


DATA: dict[str, type[Data]] = {
    "sample": WordListData,
    "northeuralex": WordListData,
    "wordlist": WordListData,
    "pairs": PairsData,
    "cognates": CognatesData,
    "en_fr": SentencesData,
    "toy_reverse": ToyData,
}
