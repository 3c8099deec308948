"""The adversarial and cooperative losses (the paper's equations 2 to 5)."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, one_hot

from ..identity.classes import CLASSES

GRADIENT_PENALTY = 0.1


def critic_loss(critic: Callable[[Tensor], Tensor], real: Tensor, fake: Tensor) -> Tensor:
    """L_cri = E[C(fake)] - E[C(real)] + penalty * E[(|grad C(between)| - 1)^2]"""
    between = torch.lerp(real, fake, torch.rand_like(real[:, :1])).detach().requires_grad_()
    (slopes,) = torch.autograd.grad(critic(between).sum(), between, create_graph=True)
    penalty = (slopes.norm(dim=1) - 1).square().mean()
    return critic(fake).mean() - critic(real).mean() + GRADIENT_PENALTY * penalty


def mine_positives(labels: Tensor, count: int) -> Tensor:
    """For each source sentence, the `count` others of each domain that share most labels with it.

    `labels` is (2 * batch, constraints), the source domain first. Returns (batch, 2 * count).
    """
    batch = len(labels) // 2
    shared = (labels[:batch, None] == labels).sum(-1).fill_diagonal_(-1)  # (batch, 2 * batch)
    own, other = (side.topk(min(count, batch - 1)).indices for side in shared.split(batch, 1))
    return torch.cat([own, other + batch], 1)


def contrastive_loss(vectors: Tensor, labels: Tensor, count: int) -> Tensor:
    """L_con = -1/|P| log sum_(j in P) exp(z_i . z_j) / sum_(k != i) exp(z_i . z_k)"""
    positives, units = mine_positives(labels, count), normalize(vectors)
    products = units[: len(positives)] @ units.T
    own = torch.eye(*products.shape, dtype=torch.bool, device=vectors.device)
    shares = products.masked_fill(own, -torch.inf).log_softmax(1)
    return -shares.gather(1, positives).logsumexp(1).mean() / positives.shape[1]


def classification_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """L_clf: the mean binary cross-entropy over every class of every constraint."""
    targets = [one_hot(labels[:, at], count) for at, count in enumerate(CLASSES.values())]
    return binary_cross_entropy_with_logits(logits, torch.cat(targets, 1).float())
