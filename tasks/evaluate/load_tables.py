"""What the load paper prints: its grades (Table 1), its results (Table 7) and its search grid."""

from dataclasses import dataclass
from itertools import product


@dataclass(frozen=True)
class Grades:
    title: str
    limits: tuple[float, float]
    names: tuple[str, str] = ("excellent", "acceptable")
    inclusive: bool = False

    def of(self, value: float) -> str:
        for limit, name in zip(self.limits, self.names, strict=True):
            if value < limit or (self.inclusive and value == limit):
                return name
        return "poor"


TABLE_1 = {
    "wasserstein": Grades("Wasserstein", (0.15, 0.25), ("excellent", "good")),
    "mean_difference": Grades("Mean diff.", (0.05, 0.10)),
    "std_difference": Grades("STD diff.", (0.1, 0.2)),
    "logistic_accuracy": Grades("Accuracy", (0.6, 0.65), ("ideal", "tolerable"), inclusive=True),
    "jensen_shannon": Grades("JS div.", (0.05, 0.1), ("excellent", "good")),
    "rmse": Grades("RMSE", (0.1, 0.2)),
}

# Columns as in TABLE_1.
TABLE_7 = {
    "ERGAN": {
        "vanilla-gan": (0.0263, 0.0129, 0.026, 0.5972, 0.0023, 0.2669),
        "dense-wgan-gp": (0.0369, 0.0257, 0.0356, 0.8372, 0.0091, 0.2709),
        "conv1d-gan": (0.0605, 0.0484, 0.0603, 0.8419, 0.0193, 0.2633),
        "conv1d-wgan-gp": (0.0198, 0.0048, 0.0153, 0.5354, 0.0176, 0.2647),
    },
    "Industrial": {
        "vanilla-gan": (0.0599, 0.0148, 0.0263, 0.5498, 0.0329, 0.2864),
        "dense-wgan-gp": (0.0475, 0.0365, 0.0167, 0.8557, 0.0087, 0.2893),
        "conv1d-gan": (0.065, 0.0568, 0.0294, 0.7973, 0.017, 0.2763),
        "conv1d-wgan-gp": (0.0239, 0.0124, 0.0084, 0.5567, 0.0062, 0.2716),
    },
    "Household": {
        "vanilla-gan": (0.0458, 0.0332, 0.0343, 0.5586, 0.0309, 0.3109),
        "dense-wgan-gp": (0.0507, 0.0288, 0.0293, 0.8559, 0.0348, 0.3317),
        "conv1d-gan": (0.0515, 0.0276, 0.0501, 0.6126, 0.0494, 0.2871),
        "conv1d-wgan-gp": (0.0329, 0.0139, 0.0078, 0.5315, 0.0341, 0.3219),
    },
    "Pig Farm": {
        "vanilla-gan": (0.0326, 0.0092, 0.0161, 0.5517, 0.0162, 0.2833),
        "dense-wgan-gp": (0.0551, 0.0415, 0.0403, 0.8483, 0.0138, 0.2549),
        "conv1d-gan": (0.1162, 0.1142, 0.051, 0.869, 0.0565, 0.277),
        "conv1d-wgan-gp": (0.0209, 0.0096, 0.0081, 0.5034, 0.0078, 0.2801),
    },
}
PAPER_MODELS = list(TABLE_7["ERGAN"])
PAPER_PICK = "conv1d-wgan-gp"

# Section 2.6.3.
_CHOICES = {
    "latent_size": (8, 16, 32),
    "batch_size": (32, 64, 128),
    "critic_steps": (3, 5, 10),
    "penalty_weight": (1, 2, 5, 10),
}
GRID = [dict(zip(_CHOICES, point, strict=True)) for point in product(*_CHOICES.values())]
