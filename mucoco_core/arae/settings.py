"""What can be chosen about a DCT-ARAE run. Imports no model."""

from dataclasses import dataclass

# For each variant, its cooperative losses.
VARIANTS = {
    "arae": (),
    "dct": (),
    "clf": ("clf",),
    "contra": ("contra",),
    "both": ("clf", "contra"),
}


@dataclass(frozen=True)
class Settings:
    variant: str = "both"
    on_generator: bool = True  # whether the encoder takes the cooperative losses
    on_critic: bool = True
    positives: int = 2  # from each domain
    iterations: int = 1500
    vocabulary: int = 10_000
    width: int = 300
    noise: float = 0.06
    masking: float = 3.5  # the encoder does not see words this salient; 0 hides none
    seed: int = 0

    def __post_init__(self) -> None:
        if self.variant not in VARIANTS:
            raise ValueError(
                f"Unknown variant {self.variant!r}. Choose from {', '.join(VARIANTS)}."
            )
        for name in ("positives", "iterations", "vocabulary", "width"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1.")
        if not (0 <= self.noise <= 1 and (self.masking == 0 or self.masking > 1)):
            raise ValueError("noise must be from 0 to 1, and masking 0 or above 1.")
