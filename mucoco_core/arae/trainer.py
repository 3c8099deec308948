"""One iteration of the paper's Algorithm 1. The source domain is 0 and the target domain 1."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from ..devices import fastest_float
from ..identity.classes import CLASSES
from .corpus import BATCH, Domain
from .losses import classification_loss, contrastive_loss, critic_loss
from .model import Autoencoder
from .settings import VARIANTS, Settings

CRITIC_STEPS = 5
AUTOENCODER_RATE, CRITIC_RATE, ADVERSARIAL_RATE = 2e-3, 1e-4, 1e-4
REAL_SIDE = 0.01  # the share of its adversarial gradient that the target side takes
PRIOR_WIDTH = 32
BETAS, AUTOENCODER_BETAS = (0.5, 0.9), (0.9, 0.99)


def _mlp(inputs: int, width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.LeakyReLU(0.2), nn.Linear(width, outputs))


def _adam(
    modules: Iterable[nn.Module], rate: float, betas: tuple[float, float] = BETAS
) -> torch.optim.Adam:
    weights = [weight for module in modules for weight in module.parameters()]
    return torch.optim.Adam(weights, rate, betas, fused=True)


class Trainer(nn.Module):
    def __init__(
        self, model: Autoencoder, domains: list[Domain], settings: Settings, device: torch.device
    ) -> None:
        super().__init__()
        self.model, self.domains, self.settings, self.device = model, domains, settings, device
        self.losses = VARIANTS[settings.variant]
        width, classes = settings.width, sum(CLASSES.values())
        self.critic = _mlp(width, width, 1)
        self.latent_classifier = _mlp(width, width, classes)
        self.critic_classifier = _mlp(width, width, classes)
        # The ARAE baseline matches a learned prior, and hides the domain from a classifier.
        self.prior, self.domain_classifier = _mlp(PRIOR_WIDTH, width, width), _mlp(width, width, 1)
        self.to(device)
        critics = [self.critic, self.critic_classifier, self.domain_classifier]
        self.optimisers = {
            "autoencoder": _adam(
                [model, self.latent_classifier], AUTOENCODER_RATE, AUTOENCODER_BETAS
            ),
            "critic": _adam(critics, CRITIC_RATE),
            "adversary": _adam([model.embedding, model.encoder, self.prior], ADVERSARIAL_RATE),
        }

    def iterate(self, progress: float) -> float:
        """Run one iteration, `progress` of the way through. Returns the reconstruction loss."""
        for optimiser in self.optimisers.values():
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * min(
                1, 2.5 * (1 - progress)
            )
        loss = sum(self._descend("autoencoder", self.reconstruction(side)) for side in (0, 1)) / 2
        with torch.no_grad():  # the encoder stands still meanwhile, so one pass serves every step
            drawn = [self.sample(side, CRITIC_STEPS * BATCH) for side in (0, 1)]
        for step in range(CRITIC_STEPS):
            latents, labels = (
                torch.cat([each.split(BATCH)[step] for each in part])
                for part in zip(*drawn, strict=True)
            )
            self._descend("critic", self.critic_objective(latents, labels))
        if self.settings.variant == "arae":
            self._descend("adversary", self._baseline_adversary())
        else:
            self._descend("adversary", REAL_SIDE * self.critic(self.sample(1)[0]).mean())
            self._descend("adversary", -self.critic(self.sample(0)[0]).mean())
        if self.losses and self.settings.on_generator:
            self._descend("autoencoder", self.encoder_cooperation())
        return float(loss)

    def _precision(self) -> torch.autocast:
        halved = self.device.type == "cpu" and fastest_float(self.device) == torch.bfloat16
        return torch.autocast("cpu", enabled=halved)

    def sample(self, side: int, count: int = BATCH) -> tuple[Tensor, Tensor]:
        """The latents and labels of a fresh batch."""
        ids, labels = self.domains[side].draw(count)
        with self._precision():
            return self.model.encode(ids), labels

    def _sample_both(self) -> tuple[Tensor, Tensor]:
        latents, labels = zip(self.sample(0), self.sample(1), strict=True)
        return torch.cat(latents), torch.cat(labels)

    def reconstruction(self, side: int) -> Tensor:
        ids, _ = self.domains[side].draw()
        with self._precision():
            latents = self.model.encode(ids)
            noisy = latents + self.settings.noise * torch.randn_like(latents)
            return self.model.reconstruction(noisy, ids, side)

    def critic_objective(self, latents: Tensor, labels: Tensor) -> Tensor:
        if self.settings.variant == "arae":
            fake = self._imagine(len(latents)).detach()
            return critic_loss(self.critic, latents, fake) + self._domain_loss(latents)
        source, target = latents.chunk(2)
        loss = critic_loss(self.critic, target, source)
        if self.losses and self.settings.on_critic:
            return loss + self.cooperation(
                self.critic[:-1](latents), labels, self.critic_classifier
            )
        return loss

    def encoder_cooperation(self) -> Tensor:
        return self.cooperation(*self._sample_both(), self.latent_classifier)

    def cooperation(self, vectors: Tensor, labels: Tensor, classifier: nn.Module) -> Tensor:
        loss = vectors.new_zeros(())
        if "contra" in self.losses:
            loss = loss + contrastive_loss(vectors, labels, self.settings.positives)
        if "clf" in self.losses:
            loss = loss + classification_loss(classifier(vectors), labels)
        return loss

    def _imagine(self, count: int) -> Tensor:
        return normalize(self.prior(torch.randn(count, PRIOR_WIDTH, device=self.device)))

    def _domain_loss(self, latents: Tensor, flipped: bool = False) -> Tensor:
        in_target = torch.arange(len(latents), device=self.device) >= len(latents) // 2
        logits = self.domain_classifier(latents)[:, 0]
        return binary_cross_entropy_with_logits(logits, (in_target ^ flipped).float())

    def _baseline_adversary(self) -> Tensor:
        latents, _ = self._sample_both()
        gap = REAL_SIDE * self.critic(latents).mean() - self.critic(self._imagine(BATCH)).mean()
        return gap + self._domain_loss(latents, flipped=True)

    def _descend(self, name: str, loss: Tensor) -> Tensor:
        optimiser = self.optimisers[name]
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0, foreach=True)
        optimiser.step()
        return loss.detach()
