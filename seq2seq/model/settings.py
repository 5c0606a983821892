"""What a network is built from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The `model` block of the config, which explains each one."""

    name: str
    members: int
    mirror: bool
    cell: str
    bidirectional: bool
    embedding_size: int
    hidden_size: int
    shared_embeddings: bool
    one_hot: bool
    residual: bool
    features: bool
    cognate_weighting: bool
    dropout: float
