"""What each setting may be. The files in conf/ explain the keys and give their values.

A key added after a release has a default here, so that the runs stored before it still open.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)

from seq2seq.config.data import DATA, Data
from seq2seq.config.keys import Plain, flatten, languages_of, updated
from seq2seq.config.section import Section
from seq2seq.data.limits import MAX_BEAM_WIDTH
from seq2seq.errors import InputError, unknown

Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0, le=1_000)]
Width = Annotated[int, Field(ge=1, le=MAX_BEAM_WIDTH)]
Side = Literal["left", "right"]
Checked = TypeVar("Checked", bound=Section)

# The keys that may be `auto`, for sizing.py to choose; each with a value of its type.
SIZED: Plain = {
    "vocabulary.most_sources": None,
    "model.members": 3,
    "model.mirror": True,
    "model.embedding_size": 48,
    "model.hidden_size": 48,
    "model.encoder_layers": 1,
    "model.joint_sources": False,
    "model.dropout": 0.35,
    "batch.tokens": 500,
    "batch.epoch_size": None,
    "augment.max_sources": 4,
    "optimizer.name": "adam",
    "optimizer.learning_rate": 0.018,
    "optimizer.weight_decay": 0.8,
    "optimizer.label_smoothing": 0.0,
    "decoding.laws_weight": 1.0,
    "decoding.reflex_weight": 0.0,
    "decoding.fewest_edits": False,
    "trainer.max_epochs": 48,
    "trainer.bfloat16": False,
}
OWN_RERANKING = ("laws_weight", "reflex_weight", "fewest_edits")  # keys of `decoding`
TRAINER = "pytorch_lightning.Trainer"
TENSORBOARD = "pytorch_lightning.loggers.TensorBoardLogger"


class VocabularySettings(Section):
    subwords: NonNegativeInt
    min_count: PositiveInt
    copy_sources: bool
    most_sources: PositiveInt | None = None


class VectorSettings(Section):
    path: str | None
    freeze: bool


class ModelSettings(Section):
    name: Literal["baseline", "attention", "aligned", "rules"]
    members: PositiveInt
    mirror: bool
    cell: Literal["gru", "lstm"]
    bidirectional: bool
    encoder_layers: PositiveInt = 1
    embedding_size: PositiveInt
    hidden_size: PositiveInt
    shared_embeddings: bool
    one_hot: bool
    residual: bool
    features: bool
    cognate_weighting: bool
    joint_sources: bool = False
    dropout: Share


class BatchSettings(Section):
    tokens: PositiveInt
    epoch_size: PositiveInt | None
    dev_size: PositiveInt
    source_padding: Side
    target_padding: Side


class AugmentSettings(Section):
    recombine: NonNegativeFloat
    unknown: Share
    max_sources: PositiveInt
    drop_sources: Share


class OptimizerSettings(Section):
    name: Literal["muon", "adam"]
    learning_rate: NonNegativeFloat
    weight_decay: NonNegativeFloat
    schedule: Literal["one_cycle", "constant"]
    label_smoothing: Share


class DecodingSettings(Section):
    beam_width: Width
    rerank: bool
    length_penalty: float = Field(ge=0, lt=10)
    laws_weight: Weight = 0.0
    reflex_weight: Weight = 0.0
    fewest_edits: bool = False

    @property
    def weighs_laws(self) -> bool:
        return bool(self.laws_weight or self.reflex_weight)


class TrainerSettings(Section):
    """Three settings of our own. Every other key is an argument of Lightning's Trainer."""

    model_config = ConfigDict(extra="allow", serialize_by_alias=True)

    threads: PositiveInt | None
    bfloat16: bool
    train_on_dev: bool

    target: str = Field(TRAINER, alias="_target_")
    accelerator: Literal["auto", "cpu", "gpu", "cuda", "mps"]
    devices: PositiveInt | list[int] | Literal["auto", -1]
    strategy: Literal["auto", "ddp", "ddp_spawn"] | Plain = "auto"
    max_epochs: int = Field(ge=-1)
    gradient_clip_val: NonNegativeFloat | None = 1.0


class BestWeightsSettings(Section):
    monitor: Literal["dev_loss", "dev_edit_distance", "dev_accuracy", "dev_token_accuracy"]
    tolerance: NonNegativeFloat


class EarlyStoppingSettings(BestWeightsSettings):
    patience: PositiveInt


class DropoutScheduleSettings(Section):
    shape: Literal["constant", "linear", "cosine"]
    start: Share


OWN_CALLBACKS: dict[str, tuple[str, type[Section]]] = {  # by their name in conf/callbacks
    "early_stopping": ("seq2seq.training.callbacks.EarlyStopping", EarlyStoppingSettings),
    "best_weights": ("seq2seq.training.callbacks.BestWeights", BestWeightsSettings),
    "dropout_schedule": ("seq2seq.training.callbacks.DropoutSchedule", DropoutScheduleSettings),
    "progress_bar": ("seq2seq.training.callbacks.EpochBar", Section),
    "device_use": ("seq2seq.training.callbacks.DeviceUse", Section),
}
CALLBACK_SETTINGS = dict(OWN_CALLBACKS.values())
TRUSTED = {*CALLBACK_SETTINGS, TRAINER, TENSORBOARD, "pytorch_lightning.loggers.CSVLogger"}


class Settings(Section):
    """One job. A top-level key beyond these is the user's own, for other values to refer to."""

    model_config = ConfigDict(extra="allow")

    task: str
    pair: str | None
    source: str | list[str] | None
    target: str | None
    seed: int = Field(ge=0, lt=2**63)
    preset: str
    rerun: str | None
    checkpoint: str | None = None
    data: SerializeAsAny[Data]
    model: ModelSettings
    vocabulary: VocabularySettings
    vectors: VectorSettings
    batch: BatchSettings
    augment: AugmentSettings
    optimizer: OptimizerSettings
    decoding: DecodingSettings
    trainer: TrainerSettings
    callbacks: dict[str, Plain] = Field(default_factory=dict)
    logger: dict[str, Plain] = Field(
        {
            "tensorboard": {
                "_target_": TENSORBOARD,
                "name": "",
                "version": "tensorboard",
                "default_hp_metric": False,
            }
        }
    )
    skip_tables: list[Literal["candidates", "cognates", "correspondences", "misfits"]] = Field([])

    @field_validator("data", mode="before")
    @classmethod
    def _as_the_task_has_it(cls, data: Any, info: Any) -> Data:
        if (task := info.data.get("task")) not in DATA:
            raise unknown("task", str(task), DATA)
        return DATA[task].model_validate(data)

    @field_validator("callbacks", "logger", mode="before")
    @classmethod
    def _with_targets(cls, blocks: Any, info: Any) -> Any:
        """Leave out those that are null or false. The product's own go by their names."""
        if not isinstance(blocks, dict):
            return blocks or {}
        present: Plain = {name: {} if it is True else it for name, it in blocks.items() if it}
        for name, block in present.items():
            key, rest = f"{info.field_name}.{name}", dict(block) if isinstance(block, dict) else {}
            target = rest.pop("_target_", OWN_CALLBACKS[name][0] if name in OWN_CALLBACKS else None)
            if not isinstance(target, str) or not isinstance(block, dict):
                raise InputError(f"{key} needs a class: {key}._target_=MODULE.CLASS")
            if target in CALLBACK_SETTINGS:
                check(CALLBACK_SETTINGS[target], rest, f"{key}.")
            present[name] = {"_target_": target, **rest}
        return present

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.trainer.max_epochs == 0 and not self.checkpoint:
            raise InputError("trainer.max_epochs=0 only scores a model: name it as checkpoint=...")
        needs_pair = self.pair is not None and None in (self.source, self.target)
        if needs_pair and not re.fullmatch("[^-]+-[^-]+", str(self.pair)):
            raise InputError(
                f"pair={self.pair} is not two languages joined by one hyphen, as in deu-nld. "
                "Give names with hyphens as source=... target=..."
            )
        return self

    def languages(self) -> tuple[list[str], str | None]:
        return languages_of(dict(self))


class DecodingChanges(Section):
    """None keeps what the checkpoint stores."""

    beam_width: Width | None = None
    rerank: bool | None = None
    length_penalty: float | None = Field(default=None, ge=0, lt=10)


class PredictSettings(Section):
    checkpoint: str | None = None
    input: str | None = None
    output: str | None = None
    encoding: str = "utf-8"
    top_k: Width = 1
    confidence: bool = False
    score: bool = False
    device: Literal["auto", "cpu", "gpu", "cuda", "mps"] = "auto"
    decoding: DecodingChanges

    @model_validator(mode="after")
    def _scores_or_predicts(self) -> Self:
        if self.score and (self.top_k > 1 or self.confidence or self.decoding != DecodingChanges()):
            raise InputError("score=true searches nothing: leave out top_k, confidence, decoding.")
        return self


def check(kind: type[Checked], config: Plain, prefix: str = "") -> Checked:
    """The typed settings, or a message about the first that is wrong."""
    try:
        return kind.model_validate(updated(config, auto_keys(config)))
    except ValidationError as failure:
        error = failure.errors()[0]
    known = list(dict.fromkeys(known_keys(kind, prefix)))
    key = prefix + ".".join(map(str, error["loc"]))
    if isinstance(cause := error.get("ctx", {}).get("error"), ValueError):
        raise InputError(str(cause))
    if error["type"] == "extra_forbidden":
        raise unknown("setting", key, known)
    if error["type"] == "missing":
        raise InputError(f"The setting {key} is needed, and cannot be deleted.")
    if inner := [name for name in known if name.startswith(f"{key}.")]:
        raise InputError(f"{key} is a block of settings. Set one of: {', '.join(inner)}.")
    key = next((name for name in known if key.startswith(f"{name}.")), key)  # without its type
    value = "null" if error["input"] is None else error["input"]
    raise InputError(f"{key}={value}: {error['msg'].replace('Input', 'it', 1)}.")


def canonical(config: Plain) -> Plain:
    """One spelling for equal jobs, whichever release wrote them. A wrong config stays as it is."""
    try:
        checked = check(Settings, config).model_dump()
    except InputError:
        return config
    return updated(checked, dict.fromkeys(auto_keys(config), "auto"))


def auto_keys(config: Plain) -> Plain:
    """The keys that are left to the data, each with a value to stand in until it is read."""
    return {key: SIZED[key] for key, it in flatten(config).items() if it == "auto" and key in SIZED}


def known_keys(kind: type[Section], prefix: str = "") -> Iterator[str]:
    for name, field in kind.model_fields.items():
        inner: Any = next(iter(get_args(field.annotation)), field.annotation)
        if not (isinstance(inner, type) and issubclass(inner, Section)):
            yield prefix + (field.alias or name)
            continue
        for block in DATA.values() if inner is Data else [inner]:
            yield from known_keys(block, f"{prefix}{name}.")
