"""Source embeddings that start from a GloVe or word2vec file."""

import sys
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer

from seq2seq.decoding.network import NetworkTranslator
from seq2seq.errors import InputError
from seq2seq.readers.vectors import read_vectors


class PretrainedVectors(Callback):
    """Sets the embeddings of the symbols that the file covers; with `freeze`, after every step."""

    def __init__(self, translator: NetworkTranslator, path: str, freeze: bool) -> None:
        words, matrix = read_vectors(path)
        self.embedding, self.freeze = translator.network.source_embedding, freeze
        if translator.settings.one_hot:
            raise InputError("vectors.path needs embeddings: set model.one_hot=false.")
        if matrix.shape[1] != self.embedding.size:
            size = matrix.shape[1]
            raise InputError(f"{path} has vectors of size {size}: set model.embedding_size={size}.")
        mark = "▁" if translator.vocabulary.subwords else ""  # on a subword that starts a word
        rows = {mark + word: row for row, word in enumerate(words)}
        symbols, _ = translator.embeddings("source")
        covered = [symbol for symbol in symbols if symbol in rows]
        if not covered:
            raise InputError(f"{path} has a vector for none of the training sources' symbols.")
        print(
            f"{path} covers {len(covered):,} of {len(symbols):,} source symbols.", file=sys.stderr
        )
        self.ids = [translator.vocabulary.ids[symbol] for symbol in covered]
        vectors = torch.tensor(matrix[[rows[symbol] for symbol in covered]])
        self.vectors = vectors / vectors.norm(dim=1).mean()  # as long as the other embeddings
        self.apply()

    @torch.no_grad()
    def apply(self) -> None:
        own = self.embedding.own
        own[:, self.ids] += self.vectors.to(own.device) - self.embedding()[:, self.ids]

    def on_train_batch_end(self, trainer: Trainer, module: Any, *batch: Any) -> None:
        if self.freeze:
            self.apply()
