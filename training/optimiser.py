"""Muon for the hidden convolutions, and AdamW for all other parameters."""

from collections import defaultdict

import torch
from torch import Tensor, nn

MOMENTUM = 0.92
WEIGHT_DECAY = 0.05
MAX_GRADIENT_NORM = 10.0


def orthogonalise_matrices(matrices: Tensor) -> Tensor:
    """Applies Newton-Schulz iterations to [N, rows, columns], with Keller Jordan's coefficients."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(4):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Optimiser:
    """Weights of equal shape are orthogonalised together, which saves kernel launches."""

    def __init__(self, network: nn.Module) -> None:
        self.parameters = list(network.parameters())
        hidden = [parameter for parameter in self.parameters if parameter.dim() == 4][1:-1]
        groups: dict[tuple[int, ...], list[Tensor]] = defaultdict(list)
        for weight in hidden:
            groups[tuple(weight.shape)].append(weight)
        self.groups = list(groups.values())
        self.momenta = [torch.zeros_like(torch.stack(group)) for group in self.groups]
        hidden_ids = {id(weight) for weight in hidden}
        remaining = [parameter for parameter in self.parameters if id(parameter) not in hidden_ids]
        self.adam = torch.optim.AdamW(remaining, weight_decay=0.01, fused=True)

    def update_parameters(self, learning_rate: float) -> None:
        """Takes one step from the current gradients."""
        nn.utils.clip_grad_norm_(self.parameters, MAX_GRADIENT_NORM)
        self.adam.param_groups[0]["lr"] = learning_rate
        self.adam.step()
        with torch.no_grad():
            for group, momentum in zip(self.groups, self.momenta, strict=True):
                gradients = torch.stack([weight.grad for weight in group])
                momentum.lerp_(gradients, 1 - MOMENTUM)
                updates = orthogonalise_matrices(gradients.lerp(momentum, MOMENTUM).flatten(2))
                # This gives an update the magnitude of AdamW's, so both use one learning rate.
                magnitude = 0.2 * updates.shape[2] ** 0.5
                for weight, update in zip(group, updates.view(momentum.shape), strict=True):
                    weight.mul_(1 - learning_rate * WEIGHT_DECAY)
                    weight.add_(update, alpha=-learning_rate * magnitude)
