"""The forward algorithm, against a sum over every path."""

import itertools

import pytest
import torch

from seq2seq.config.compose import compose
from seq2seq.data.vocabulary import EOS
from seq2seq.model.alignment import KEY_SIZE, START, Aligned, Walk
from seq2seq.model.encoder import Encoded
from seq2seq.model.readouts import Sizes


@pytest.mark.parametrize("cognate_weighting", [True, False])
def test_likelihood_and_posteriors_are_sums_over_all_paths(cognate_weighting):
    torch.manual_seed(0)
    settings = (
        compose(
            [
                f"model.{it}"
                for it in ("members=1", "hidden_size=4", f"cognate_weighting={cognate_weighting}")
            ]
        )
        .settings()
        .model
    )
    readout, score = Aligned(settings, Sizes(5, 6, 1)), lambda vectors: 3 * vectors
    encoded = Encoded(torch.tensor([[[0, 3, 4, EOS]]]), torch.randn(1, 1, 1, 4, 6), None)
    target, hidden = [4, 3, EOS], torch.randn(1, 1, 1, 4, 4)
    previous = torch.tensor([[[EOS, *target]]])
    with torch.no_grad():
        states, start = readout.prepare(encoded, score)
        logits, _ = readout(hidden, previous, states, start[:, :, None], score)
        posteriors = readout.posteriors(hidden, previous, states, start[:, :, None], score)[
            0, 0, 1:
        ]
        pull = (readout.query(hidden) @ states.keys.mT * KEY_SIZE**-0.5).sigmoid()[0, 0, 0]
        moves = torch.nn.functional.normalize(states.jumps[0, 0] * pull[:, None], p=1, dim=-1)
        fluency = score(readout.output(hidden)).exp()[0, 0, 0]
        emits = torch.nn.functional.normalize(states.emissions[0, 0] * fluency[:, None], 1, -1)

    joint = torch.zeros_like(posteriors)
    for path in itertools.product(range(posteriors.size(-1)), repeat=3):
        steps = enumerate(zip((START, *path), path, target, strict=False))
        chance = torch.stack([moves[t, a, b] * emits[t, b, y] for t, (a, b, y) in steps]).prod()
        if chance and path[0] < 8:
            assert min(path) >= 2, "the padding was read"
            assert list(path) == sorted(path), "the alignment went backwards"
        joint[range(3), path] += chance
    total = joint[0].sum()
    torch.testing.assert_close(logits[0, 0, 0, range(3), target].sum().exp(), total)
    torch.testing.assert_close(posteriors, joint / total)
    assert (posteriors[0, -1] > 0) == cognate_weighting


def test_the_written_out_gradient_is_the_numerical_one():
    torch.manual_seed(0)
    shapes = [(2, 1, 2, 2, 4), (2, 1, 2, 4, 4), *[(2, 1, 2, 2, 3, 4)] * 3]
    inputs = [torch.rand(shape, dtype=torch.double).add(0.1).requires_grad_() for shape in shapes]
    assert torch.autograd.gradcheck(Walk.apply, inputs, fast_mode=True)
