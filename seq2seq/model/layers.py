"""Layers that hold a whole ensemble.

Small models spend their time on per-call overhead, so members are not separate modules: every
weight and activation has a leading member axis, and one batched product serves them all.

Axes, throughout the package: M members, B batch, K sources of an example, S source positions,
W hypotheses of an example, T target steps, V symbols, E embedding size, H hidden size.
"""

import torch
from torch import Tensor, nn


def uniform(*shape: int, fan_in: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-1, 1) / fan_in**0.5)


def tanh(values: Tensor) -> Tensor:
    """Equal to `torch.tanh`, which is several times slower on many CPUs."""
    return (values * 2).sigmoid_().mul(2).sub_(1)


def normalize(values: Tensor) -> Tensor:
    return nn.functional.layer_norm(values, values.shape[-1:])


class Linear(nn.Module):
    """[M, ..., inputs] -> [M, ..., outputs]"""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = uniform(members, inputs, outputs, fan_in=inputs)
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        return project(values, self.weight, self.bias)


def project(values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    product = values.flatten(1, -2) @ weight
    return product.add_(bias.to(product.dtype)).unflatten(1, values.shape[1:-1])


class Dropout(nn.Module):
    """Like `nn.Dropout`, at a fraction of its cost: one 64-bit draw decides eight values."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        dropped = min(round(self.rate * 256), 255)
        if not self.training or not dropped:
            return values
        if values.device.type != "cpu":  # elsewhere drawing is cheap, and MPS has no 64-bit draw
            return nn.functional.dropout(values, self.rate)
        draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
        noise = draws.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        mask = noise.ge_(dropped).to(values.dtype).mul_(256 / (256 - dropped))
        return values * mask.view(values.shape)
