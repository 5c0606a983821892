"""Batched beam search over one `step` function. Greedy search is a beam of one."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from seq2seq.data.batches import Batch
from seq2seq.data.vocabulary import EOS, PAD, UNKNOWN
from seq2seq.model.network import Network, combine

Step = Callable[[Tensor, Tensor], Tensor]
"""From each hypothesis' place in the last beam and its newest symbol, both [B, W], to the
log probabilities of its next symbol, [B, W, V]."""


class Hypothesis(NamedTuple):
    ids: list[int]  # without EOS
    log_probability: float


def propose(network: Network, batch: Batch, width: int, slack: int) -> list[list[Hypothesis]]:
    """The network's likeliest words, of at most twice the source's length plus `slack`."""
    memory, state = network.encode(batch)
    rows = torch.arange(len(batch.sources), device=batch.sources.device)[:, None]
    nothing_to_copy = ~(batch.sources == UNKNOWN).flatten(1).any(1, keepdim=True)

    def step(parents: Tensor, symbols: Tensor) -> Tensor:
        nonlocal state
        state = (state[0][:, rows, parents], state[1][:, rows, parents])
        logits, state = network.decode(symbols[..., None], memory, state)
        scores = combine(logits.squeeze(3))
        scores[..., PAD] = -math.inf
        scores[..., UNKNOWN].masked_fill_(nothing_to_copy, -math.inf)
        scores[..., EOS].masked_fill_(symbols == EOS, -math.inf)  # no word is empty
        return scores

    lengths = (batch.sources != PAD).sum(-1).amax(-1) - 1
    return search(step, 2 * lengths + slack, width)


def search(step: Step, limits: Tensor, width: int) -> list[list[Hypothesis]]:
    """Each example's best hypotheses, best first, of at most `limits` [B] symbols.

    One that has ended stays in the beam at no further cost, until `width` better ones push it out.
    So when the whole beam has ended, no open hypothesis could still have won.
    """
    rows = torch.arange(len(limits), device=limits.device)[:, None]
    parents = torch.zeros_like(rows)
    prefixes = torch.full_like(rows, EOS)[..., None]
    scores = torch.zeros_like(rows, dtype=torch.float)
    ended = torch.zeros_like(rows, dtype=torch.bool)
    while not ended.all():
        following = step(parents, prefixes[..., -1])
        ending = following[..., EOS].masked_fill(ended, 0)
        following[ended | (prefixes.size(-1) > limits[:, None])] = -math.inf
        following[..., EOS] = ending
        extended = following.add_(scores[..., None]).flatten(1)
        scores, chosen = extended.topk(min(width, extended.size(1)))
        parents, symbols = chosen // following.size(-1), chosen % following.size(-1)
        prefixes = torch.cat([prefixes[rows, parents], symbols[..., None]], -1)
        ended = (symbols == EOS) | ~scores.isfinite()
    return [
        [
            Hypothesis(ids[: ids.index(EOS)], score)
            for ids, score in zip(*beam, strict=True)
            if math.isfinite(score)
        ]
        for beam in zip(prefixes[..., 1:].tolist(), scores.tolist(), strict=True)
    ]
