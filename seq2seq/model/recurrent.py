"""GRU and LSTM layers for a whole ensemble. Padding, on either side, leaves the state as it is.

The GRU, for an input x and the state h before it:

    reset     r = sigmoid(x Wr + br + h Ur)
    update    z = sigmoid(x Wz + bz + h Uz)
    candidate n = tanh(x Wn + bn + r * (h Un))
    new state     z * h + (1 - z) * n

`gates` holds the three W and b side by side, and is applied to all steps at once. `weight` holds
the three U, and is all that the loop over time needs.
"""

from typing import Any

import torch
from torch import Tensor, nn

from seq2seq.model.layers import Linear, tanh, uniform

SHUT = 1e4  # a gate input whose sigmoid is exactly 1


class GRU(nn.Module):
    def __init__(self, members: int, inputs: int, size: int) -> None:
        super().__init__()
        self.state_size = size
        self.gates = Linear(members, inputs, 3 * size)  # reset, update, candidate
        self.weight = uniform(members, size, 3 * size, fan_in=size)

    def forward(
        self, inputs: Tensor, state: Tensor, padding: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """inputs [M, B, T, E], state [M, B, H], padding [M, B, T] -> all states, the last one."""
        gates = self.gates(inputs)
        states = Recurrence.apply(
            gates, state.to(gates.dtype), self.weight.to(gates.dtype), padding
        )
        return states, states[:, :, -1]


class Recurrence(torch.autograd.Function):
    """The GRU's loop over time, with its gradient written out: twice as fast as autograd's.

    With g the gradient of the new state, those of the gates' inputs and of the old state are:

        dn = g (1 - z) (1 - n²)       dz = g (h - n) z (1 - z)       dr = dn (h Un) r (1 - r)
        dh = g z + dr Urᵀ + dz Uzᵀ + (dn r) Unᵀ
    """

    @staticmethod
    def forward(
        context: Any, gates: Tensor, state: Tensor, weight: Tensor, padding: Tensor | None
    ) -> Tensor:
        size = state.size(-1)
        states, steps = [], []
        for time, step in enumerate(gates.unbind(2)):
            from_state = torch.bmm(state, weight)
            opened = step[..., : 2 * size] + from_state[..., : 2 * size]
            reset, update = opened.chunk(2, -1)
            if padding is not None:
                update.add_(padding[:, :, time, None], alpha=SHUT)
            opened.sigmoid_()
            recalled = reset * from_state[..., 2 * size :]
            candidate = tanh(step[..., 2 * size :] + recalled)
            steps.append((state, reset, update, recalled, candidate))
            state = torch.lerp(candidate, state, update)
            states.append(state)
        context.steps, context.weight = steps, weight
        return torch.stack(states, 2)

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        members, batch, length, size = outer.shape
        to_gates = outer.new_empty(members, batch, length, 3 * size)
        to_candidates, earlier = outer.new_empty(2, *outer.shape)
        to_state = torch.zeros_like(outer[:, :, 0])
        transposed = context.weight.mT.contiguous()
        for time in reversed(range(length)):
            state, reset, update, recalled, candidate = context.steps[time]
            to_reset, to_update, to_recalled = to_gates[:, :, time].chunk(3, -1)
            to_state = to_state + outer[:, :, time]
            kept = to_state * update
            replaced = to_state - kept
            to_candidate = replaced - replaced * candidate * candidate
            torch.mul(to_candidate, reset, out=to_recalled)
            torch.mul(to_candidate - to_recalled, recalled, out=to_reset)
            torch.mul(replaced * update, state - candidate, out=to_update)
            to_candidates[:, :, time], earlier[:, :, time] = to_candidate, state
            to_state = torch.bmm(to_gates[:, :, time], transposed).add_(kept)
        to_weight = earlier.flatten(1, 2).mT @ to_gates.flatten(1, 2)
        to_gates[..., 2 * size :] = to_candidates  # the input's part does not pass the reset gate
        return to_gates, to_state, to_weight, None


class LSTM(nn.Module):
    """Called like `GRU`. Its state is the output and the cell, side by side."""

    def __init__(self, members: int, inputs: int, size: int) -> None:
        super().__init__()
        self.state_size = 2 * size
        self.gates = Linear(members, inputs, 4 * size)
        self.weight = uniform(members, size, 4 * size, fan_in=size)

    def forward(
        self, inputs: Tensor, state: Tensor, padding: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        outputs = []
        for time, step in enumerate(self.gates(inputs).unbind(2)):
            output, cell = state.chunk(2, -1)
            admit, keep, show, candidate = (step + output @ self.weight).chunk(4, -1)
            cell = keep.sigmoid() * cell + admit.sigmoid() * tanh(candidate)
            outputs.append(show.sigmoid() * tanh(cell))
            stepped = torch.cat([outputs[-1], cell], -1)
            state = stepped if padding is None else state.where(padding[:, :, time, None], stepped)
        return torch.stack(outputs, 2), state


CELLS: dict[str, type[GRU | LSTM]] = {"gru": GRU, "lstm": LSTM}
