"""The ensemble's own layers, against torch's."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.model.layers import Dropout
from seq2seq.model.recurrent import GRU, LSTM, Recurrence
from seq2seq.training.optimizer import orthogonalize


def reference(kind, cell, member, order):
    """torch's layer with one member's weights; `order` maps its gates to ours."""
    layer = kind(3, 4, batch_first=True)
    rows = torch.arange(4 * len(order)).view(-1, 4)[order].flatten()
    with torch.no_grad():
        layer.weight_ih_l0.copy_(cell.gates.weight[member].T[rows])
        layer.weight_hh_l0.copy_(cell.weight[member].T[rows])
        layer.bias_ih_l0.copy_(cell.gates.bias[member, 0][rows])
        layer.bias_hh_l0.zero_()
    return layer


@pytest.mark.parametrize(
    ("ours", "theirs", "order"),
    [(GRU, torch.nn.GRU, [0, 1, 2]), (LSTM, torch.nn.LSTM, [0, 1, 3, 2])],
)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(padding=st.lists(st.booleans(), min_size=1, max_size=6).filter(lambda it: not all(it)))
def test_each_member_is_torchs_layer_on_the_unpadded_steps(ours, theirs, order, padding):
    torch.manual_seed(0)
    cell, padding = ours(2, 3, 4), torch.tensor(padding)
    inputs = torch.randn(2, 5, len(padding), 3)
    outputs, last = cell(inputs, torch.zeros(2, 5, cell.state_size), padding.expand(2, 5, -1))
    for member in range(2):
        expected, _ = reference(theirs, cell, member, order)(inputs[member][:, ~padding])
        torch.testing.assert_close(outputs[member][:, ~padding], expected)
        torch.testing.assert_close(last[member, :, :4], expected[:, -1])


def test_the_written_out_gradient_is_the_numerical_one():
    torch.manual_seed(0)
    shapes = [(2, 3, 4, 6), (2, 3, 2), (2, 2, 6)]
    inputs = [torch.randn(shape, dtype=torch.double, requires_grad=True) for shape in shapes]
    assert torch.autograd.gradcheck(Recurrence.apply, (*inputs, torch.rand(2, 3, 4) < 0.3))


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(100_001))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("shape", [(2, 8, 24), (2, 24, 8)])
def test_muons_update_is_near_the_polar_factor(shape):
    torch.manual_seed(0)
    matrices = torch.randn(shape)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    error = orthogonalize(matrices, torch.float) - left @ right
    assert torch.linalg.matrix_norm(error, 2).max() < 0.35
