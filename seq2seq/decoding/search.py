"""Batched beam search over one `step` function. Greedy search is a beam of one."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from seq2seq.data.batches import Batch
from seq2seq.data.vocabulary import EOS, PAD, UNKNOWN
from seq2seq.errors import InputError
from seq2seq.model.network import Network, combine

Step = Callable[[Tensor, Tensor, Tensor], Tensor]
"""From the rows of the last beams that go on [B], each hypothesis' place in its last beam [B, W]
and its newest symbol [B, W], to the log probabilities of its next symbol, [B, W, V]."""


class Hypothesis(NamedTuple):
    ids: list[int]  # without EOS
    log_probability: float


def propose(network: Network, batch: Batch, width: int, slack: int) -> list[list[Hypothesis]]:
    """The network's likeliest words, of at most twice the source's length plus `slack`."""
    memory, state = network.encode(batch)
    nothing_to_copy = ~(batch.sources == UNKNOWN).flatten(1).any(1, keepdim=True)

    def step(rows: Tensor, parents: Tensor, symbols: Tensor) -> Tensor:
        nonlocal memory, state, nothing_to_copy
        if len(rows) < len(nothing_to_copy):
            memory, nothing_to_copy = memory.select(rows), nothing_to_copy[rows]
        state = (state[0][:, rows[:, None], parents], state[1][:, rows[:, None], parents])
        logits, state = network.decoder(symbols[..., None], memory, state)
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
    rows = examples = torch.arange(len(limits), device=limits.device)
    parents = torch.zeros_like(rows)[:, None]
    prefixes = torch.full_like(parents, EOS)[..., None]
    scores = torch.zeros_like(parents, dtype=torch.float)
    ended = torch.zeros_like(parents, dtype=torch.bool)
    beams: dict[int, list[Hypothesis]] = {}
    while len(rows):
        following = step(rows, parents, prefixes[..., -1])
        ending = following[..., EOS].masked_fill(ended, 0)
        following[ended | (prefixes.size(-1) > limits[examples, None])] = -math.inf
        following[..., EOS] = ending
        extended = following.add_(scores[..., None]).flatten(1)
        scores, chosen = extended.topk(min(width, extended.size(1)))
        parents, symbols = chosen // following.size(-1), chosen % following.size(-1)
        prefixes = torch.cat(
            [prefixes.take_along_dim(parents[..., None], 1), symbols[..., None]], -1
        )
        ended = (symbols == EOS) | ~scores.isfinite()

        done = ended.all(1)  # these examples leave the batch
        results = map(_beam, prefixes[done, :, 1:].tolist(), scores[done].tolist())
        beams.update(zip(examples[done].tolist(), results, strict=True))
        rows = (~done).nonzero()[:, 0]
        going_on = (each[rows] for each in (examples, parents, prefixes, scores, ended))
        examples, parents, prefixes, scores, ended = going_on
    return [beams[example] for example in range(len(limits))]


def _beam(prefixes: list[list[int]], scores: list[float]) -> list[Hypothesis]:
    found = [
        (ids, score) for ids, score in zip(prefixes, scores, strict=True) if math.isfinite(score)
    ]
    if not found:
        raise InputError("The model's weights are not finite. Lower optimizer.learning_rate.")
    return [Hypothesis(ids[: ids.index(EOS)], score) for ids, score in found]
