"""The aligned readout: each target symbol is read from one source position, left to right.

The position is hidden, and summed out exactly by the forward algorithm (after Wu and Cotterell
2019). The N hidden states of a source are, in order:

- two for each position: read for the first time, and read again (an insertion);
- START, before the first symbol;
- UNRELATED, entered from START and never left. It does not see the source's symbols, so it takes
  the pairs that are no cognates, and they teach no false correspondences.

A symbol's probability is the product of a factor from the decoder and one from the state, and so
is a move's. Every sum is then a matrix product, and no [T, N, V] tensor is ever built.

With s the decoder's state, i and j hidden states, and y a symbol:

    P(j | i, s) = jumps[i, j] pull[j] / leaving[i]     leaving = jumps @ pull, pull from s and j
    P(y | j, s) = emissions[j, y] fluency[y] / Z[j]    Z = emissions @ fluency, fluency from s

The forward algorithm carries weights[j] = P(j | the symbols so far) / Z[j] from step to step:

    seen        = weights * emissions[:, the last symbol], scaled to a sum of 1
    weights     = (seen / leaving) @ jumps * pull / Z
    P(next y)   = (weights @ emissions)[y] fluency[y]
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from seq2seq.config.schema import ModelSettings
from seq2seq.data.vocabulary import PAD
from seq2seq.model.encoder import Encoded
from seq2seq.model.layers import Linear
from seq2seq.model.pooling import SourcePooling
from seq2seq.model.readouts import Prepared, Readout, Scorer, Sizes

START, UNRELATED = -2, -1
JUMP_PRIOR = (0.0, 2.0, 0.0, -1.0, -2.0, 1.0)  # logits: by 0, 1, 2, 3, 4 or more; to UNRELATED
COPY_PRIOR = 2.0  # the first bonus for the state's own symbol
KEY_SIZE = 16
TINY = 1e-18


class States(NamedTuple):
    """Each [M, B, K, N, ...]."""

    vectors: Tensor
    keys: Tensor
    jumps: Tensor  # a factor for each next state
    emissions: Tensor  # a factor for each symbol
    present: Tensor  # [1, B, K]


class Aligned(Readout):
    def __init__(self, settings: ModelSettings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        members = settings.members
        self.cognate_weighting = settings.cognate_weighting
        self.parts = [sizes.embedding, KEY_SIZE, len(JUMP_PRIOR)]
        self.position_states = Linear(members, sizes.encoder, 2 * sum(self.parts))
        self.other_states = nn.Parameter(torch.zeros(members, 1, 1, 2, sum(self.parts)))
        self.query = Linear(members, settings.hidden_size, KEY_SIZE)
        self.copy_bonus = nn.Parameter(torch.zeros(members, 1, 1, 1, 1))
        self.pooling = SourcePooling(settings, sizes.embedding) if sizes.sources > 1 else None

    def prepare(self, encoded: Encoded, score: Scorer) -> tuple[Prepared, Tensor]:
        leading = encoded.outputs.shape[:3]
        by_position = self.position_states(encoded.outputs).view(*leading, -1, sum(self.parts))
        states = torch.cat([by_position, self.other_states.expand(*leading, -1, -1)], 3)
        vectors, keys, jumps = states.split(self.parts, -1)

        kinds, allowed = moves(encoded.ids, self.cognate_weighting)
        jumps = (jumps + jumps.new_tensor(JUMP_PRIOR)).clamp(max=15).exp()
        jumps = jumps.gather(-1, kinds.expand(*leading, -1, -1)) * allowed

        logits = score(vectors)
        first_reads = pad(pad(encoded.ids[..., None], (0, 1)).flatten(2), (0, 2))[..., None]
        copyable = (first_reads != PAD) & (first_reads < logits.size(-1))
        own = (first_reads * copyable).expand(*leading, -1, -1)
        bonus = ((self.copy_bonus + COPY_PRIOR) * copyable).to(logits.dtype)
        emissions = logits.scatter_add(-1, own, bonus).softmax(-1)

        start = emissions.new_zeros(emissions.shape[:-1])
        start[..., START] = 1
        present = (encoded.ids != PAD).any(-1)[None]
        return States(vectors, keys.contiguous(), jumps, emissions, present), start

    def forward(
        self, hidden: Tensor, previous: Tensor, memory: Prepared, state: Tensor, score: Scorer
    ) -> tuple[Tensor, Tensor]:
        states = States(*memory)
        flat = hidden.flatten(2, 3)[:, :, None]  # [M, B, 1, W * T, H]
        fluency = score(self.output(flat)).softmax(-1)
        evidence = evidence_for(previous, states)
        weights = self._follow(flat, fluency, evidence, states, state.transpose(2, 3))
        state, weights = weights[..., -1, :].transpose(2, 3), weights.flatten(3, 4)
        logits = ((weights @ states.emissions) * fluency + TINY).log()
        if self.pooling:
            contexts = (weights / weights.sum(-1, keepdim=True)) @ states.vectors
            logits = self.pooling(logits, contexts, flat, states.present, score)
        return logits.view(*hidden.shape[:-1], -1), state

    def posteriors(
        self, hidden: Tensor, previous: Tensor, memory: Prepared, state: Tensor, score: Scorer
    ) -> Tensor:
        """For each of `previous`, the chance that each state emitted it: [M, B, T, N].

        For one source and one hypothesis. The forward algorithm's gradient is the backward one.
        """
        states = States(*memory)
        fluency = score(self.output(hidden)).softmax(-1)
        with torch.enable_grad():
            evidence = evidence_for(previous, states).requires_grad_()
            weights = self._follow(hidden, fluency, evidence, states, state)
            likelihoods = (weights[..., :-1, :] * evidence[..., 1:, :]).sum(-1)
            total = (likelihoods.log() * (previous[:, None, :, 1:] != PAD)).sum()
            return (torch.autograd.grad(total, evidence)[0] * evidence).detach()[:, :, 0, 0]

    def _follow(
        self, hidden: Tensor, fluency: Tensor, evidence: Tensor, states: States, weights: Tensor
    ) -> Tensor:
        """The forward algorithm. Returns, like `evidence` [M, B, K, W, T, N], each state's chance
        of emitting the next symbol, divided by the sum that makes its emissions probabilities."""
        pull = (self.query(hidden) @ states.keys.mT * KEY_SIZE**-0.5).sigmoid()
        leaving = pull @ states.jumps.mT + TINY
        arriving = pull / (fluency @ states.emissions.mT + TINY)
        factors = (each.view_as(evidence).float() for each in (evidence, leaving, arriving))
        with torch.autocast(hidden.device.type, enabled=False):
            weights = Walk.apply(weights.float(), states.jumps.float(), *factors)
        return weights.to(self.copy_bonus.dtype)


class Walk(torch.autograd.Function):
    """The forward algorithm's loop over time, with its gradient written out. Autograd would make
    an [N, N] gradient at every step, and for a long word these leave gigabytes of holes."""

    @staticmethod
    def forward(context: Any, weights: Tensor, jumps: Tensor, *factors: Tensor) -> Tensor:
        steps, results = [], []
        for seen, leave, arrive in zip(*(each.unbind(4) for each in factors), strict=True):
            explained = weights * seen
            total = explained.sum(-1, keepdim=True)
            leaving = explained / (total * leave)
            moved = leaving @ jumps
            steps.append((weights, total, leaving, moved))
            weights = moved * arrive
            results.append(weights)
        context.steps = steps
        context.save_for_backward(jumps, *factors)
        return torch.stack(results, 4)

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, ...]:
        jumps, seen, leave, arrive = context.saved_tensors
        before, total, leaving, moved = (
            torch.stack(x, 4) for x in zip(*context.steps, strict=True)
        )
        to_after, to_leaving, to_explained = outer.new_empty(3, *outer.shape)
        to_weights = torch.zeros_like(outer[..., 0, :])
        for time in reversed(range(outer.size(4))):
            now = (..., time, slice(None))
            after = torch.add(to_weights, outer[now], out=to_after[now])
            to_leaving[now] = left = (after * arrive[now]) @ jumps.mT
            by_total = (left * leaving[now]).sum(-1, keepdim=True)
            torch.div(left / leave[now] - by_total, total[now], out=to_explained[now])
            to_weights = to_explained[now] * seen[now]
        to_jumps = leaving.flatten(3, 4).mT @ (to_after * arrive).flatten(3, 4)
        to_leave = -to_leaving * leaving / leave
        return to_weights, to_jumps, to_explained * before, to_leave, to_after * moved


def evidence_for(symbols: Tensor, states: States) -> Tensor:
    """How well each state explains symbols [B, W, T]: [M, B, K, W, T, N]."""
    members, _, sources, count, _ = states.emissions.shape
    index = symbols.flatten(1)[None, :, None, :, None].expand(members, -1, sources, -1, count)
    return (states.emissions.mT.gather(3, index) + TINY).unflatten(3, symbols.shape[1:])


def moves(ids: Tensor, cognate_weighting: bool) -> tuple[Tensor, Tensor]:
    """From each state to each other, [B, K, N, N]: the kind of jump, and whether it is allowed."""
    real = ids != PAD
    positions = pad(real.cumsum(-1).repeat_interleave(2, -1), (0, 2))
    distances = positions[..., None, :] - positions[..., :, None]
    again = torch.arange(positions.size(-1), device=ids.device) % 2 == 1
    allowed = torch.where(again, distances == 0, distances > 0)
    allowed &= pad(real.repeat_interleave(2, -1), (0, 2))[..., None, :]
    allowed[..., UNRELATED, :] = False
    allowed[..., UNRELATED, UNRELATED] = True
    allowed[..., START, UNRELATED] = ~real.any(-1) | cognate_weighting
    kinds = distances.clamp(0, len(JUMP_PRIOR) - 2)
    kinds[..., UNRELATED] = len(JUMP_PRIOR) - 1
    return kinds, allowed
