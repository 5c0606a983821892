"""The `data` block of each task. The files in conf/task/ explain the keys.

A key added after a release has a default here, so that the runs stored before it still open.
"""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from seq2seq.config.section import Section
from seq2seq.data.limits import MAX_LENGTH, MIN_TRAINING_EXAMPLES
from seq2seq.data.split import FOLDS

Unit = Literal["segments", "characters", "words", "tokens"]
Fold = Annotated[int, Field(ge=0, lt=FOLDS)]
TrainSize = Annotated[int | None, Field(ge=MIN_TRAINING_EXAMPLES)]


class Data(Section):
    split_seed: int


class Columns(Section):
    language: str | None = None
    concept: str | None = None
    form: str | None = None
    cognates: str | None = None


class WordListData(Data):
    path: str | None
    encoding: str
    fold: Fold
    cognates_only: bool
    columns: Columns
    synonyms: Literal["all", "first"] = "all"
    train_size: TrainSize = None


class PairsData(Data):
    train: str | None
    dev: str | None
    test: str | None
    source_unit: Unit
    target_unit: Unit
    header: bool | None
    encoding: str
    fold: Fold
    train_size: TrainSize = None

    @model_validator(mode="after")
    def _check_fold(self) -> Self:
        if self.test and self.fold:
            raise ValueError("data.fold picks a test set, and data.test is one already")
        return self


class CognatesData(Data):
    train: str | None
    test: str | None
    solutions: str | None
    encoding: str
    dev: str | None = None
    all_gaps: bool = False
    columns: Columns = Columns()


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

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.target_length > self.source_length:
            raise ValueError("data.target_length cannot be above data.source_length")
        needed = self.train_size + self.dev_size + self.test_size
        possible = max(self.max_value - self.min_value + 1, 0) ** self.source_length
        if possible < needed:
            raise ValueError(
                f"{needed:,} distinct sequences are needed, but data.min_value, data.max_value and "
                f"data.source_length allow only {possible:,}. Lower data.train_size"
            )
        return self


DATA: dict[str, type[Data]] = {
    "sample": WordListData,
    "northeuralex": WordListData,
    "wordlist": WordListData,
    "pairs": PairsData,
    "cognates": CognatesData,
    "en_fr": SentencesData,
    "toy_reverse": ToyData,
}
