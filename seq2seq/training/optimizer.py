"""Muon for weight matrices and AdamW for the rest, and the learning rate's schedule.

Muon (Jordan et al. 2024) replaces a matrix's momentum by the nearest orthogonal matrix, so rare
directions are learned as fast as common ones. torch's own takes no stack of matrices.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
WARM_UP = 0.1  # as a share of training


class Muon(torch.optim.AdamW):
    def __init__(self, network: nn.Module, dtype: torch.dtype, **settings: Any) -> None:
        named = [(name, each) for name, each in network.named_parameters() if each.requires_grad]
        matrices = [each for name, each in named if name.endswith("weight")]
        others = [each for name, each in named if not name.endswith("weight")]
        super().__init__([{"params": matrices}, {"params": others}], **settings)
        self.dtype = dtype

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        by_shape = defaultdict(list)  # small matrices cost by the call, so like ones go together
        for matrix in self.param_groups[0]["params"]:
            by_shape[matrix.shape].append(matrix)
        for matrices in by_shape.values():
            self._update(matrices)
        super().step()
        return loss

    @torch.no_grad()
    def _update(self, matrices: list[Tensor]) -> None:
        rate, decay = self.param_groups[0]["lr"], self.param_groups[0]["weight_decay"]
        like_adam = 0.2 * max(matrices[0].shape[1:]) ** 0.5  # so one learning rate serves both
        updates = orthogonalize(torch.cat(list(map(self._direction, matrices))), self.dtype)
        for matrix, update in zip(matrices, updates.chunk(len(matrices)), strict=True):
            matrix.mul_(1 - rate * decay).add_(update, alpha=-rate * like_adam)

    def _direction(self, matrix: Tensor) -> Tensor:
        """Nesterov's momentum. It takes the gradient away, so that AdamW passes the matrix by."""
        gradient, matrix.grad, state = matrix.grad, None, self.state[matrix]
        assert gradient is not None
        if not state:  # AdamW restores no state without a step
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
        return gradient.lerp_(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)


def orthogonalize(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Bring all singular values of each [M, rows, columns] near 1."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalize(matrices.mT, dtype).mT
    first, second, third = NEWTON_SCHULZ
    matrices = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)).to(dtype).contiguous()
    for _ in range(4):
        gram = matrices.bmm(matrices.mT)
        polynomial = gram.baddbmm(gram, gram, beta=second, alpha=third)
        matrices = matrices.baddbmm(polynomial, matrices, beta=first)
    return matrices


def one_cycle(step: int, steps: float) -> float:
    """The share of the learning rate at a step: up quickly, then down.

    Epochs differ a little in length, so training may go on a few steps past `steps`.
    """
    progress = min(step + 0.5, steps - 0.5) / max(steps, 1)
    return max(min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP)), 0)
