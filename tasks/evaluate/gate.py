"""What may be published, and which of that is best."""

from dataclasses import dataclass

from schemas.manifest import Manifest, ModelResult, Scores

ERRORS = 2.5  # how many standard errors a score must clear before chance is ruled out


@dataclass(frozen=True)
class Check:
    score: str
    fault: str
    bound: float
    least: bool = False  # the bound is a floor
    most: float | None = None  # if set, what real days score is added to the bound, up to this
    noisy: bool = False  # the score's own error widens the bound

    def limit(self, scores: Scores, real: Scores) -> float:
        limit = self.bound + self.noisy * ERRORS * scores.errors[self.score]
        if self.most:
            natural = real.scores.get(self.score, 0) + ERRORS * real.errors.get(self.score, 0)
            limit = min(limit + natural, self.most)
        return round(limit, 4)


SOUNDNESS = (
    Check("within_day", "its days are flat", 0.1, least=True),
    Check("between_days", "it has collapsed to one kind of day", 0.25, least=True),
    Check("variety", "it repeats a few days", 0.1, least=True),
    Check("out_of_range", "its values are out of range", 0.01, most=0.05),
)
PRIVACY = (
    Check("exact_copies", "it reproduces training days exactly", 0.002, most=0.02),
    Check("copies", "too many of its days are near-copies of training days", 0.03, most=0.12),
    Check(
        "rescaled_copies",
        "too many of its days are rescaled training days",
        0.05,
        most=0.5,
        noisy=True,
    ),
    Check("near_train", "its days lie nearer to training than to held-out days", 0.6, noisy=True),
    Check("membership", "it gives away which days were trained on", 0.6, noisy=True),
    Check("meter_copies", "its meters stand for real ones", 0.1, most=0.2),
    Check(
        "meter_near_train",
        "its meters lie nearer to training than to held-out meters",
        0.6,
        noisy=True,
    ),
    Check("meter_membership", "it gives away which meters were trained on", 0.6, noisy=True),
)


@dataclass(frozen=True)
class Verdict:
    limits: dict[str, float]
    faults: list[str]

    @property
    def reason(self) -> str | None:
        return "; ".join(self.faults) or None


def judge(scores: Scores, real: Scores, *, privacy: bool, unseen: bool = True) -> Verdict:
    """Nearness must have been measured, unless there was no `unseen` data to measure it by."""
    limits, faults = {}, []
    if privacy and unseen and "near_train" not in scores.scores:
        faults.append("too few days vary for its nearness to the training data to be measured")
    for check in (*SOUNDNESS, *(PRIVACY if privacy else ())):
        if (value := scores.scores.get(check.score)) is None:
            continue
        limit = limits[check.score] = check.limit(scores, real)
        if not (value >= limit if check.least else value <= limit):
            faults.append(f"{check.fault} ({value:.3f}, limit {limit:.3f})")
    return Verdict(limits, faults)


def rank(scores: Scores) -> tuple[float, float]:
    """The most realistic model is the one that trees find hardest to tell from held-out days.
    The best paths are those that did best in the backtest.
    """
    if "crps" in scores.scores:
        return scores.scores["crps"], 0
    return round(max(scores.scores["auc"], 0.5), 2), -scores.scores["coverage"]


def leaderboard(manifest: Manifest) -> dict[str, ModelResult]:
    """Published models by rank, then the withheld ones, then those without scores."""

    def place(name: str) -> tuple[int, tuple[float, ...]]:
        result = manifest.models[name]
        return (2, ()) if not result.scores else (not result.synthetic, rank(result))

    return {name: manifest.models[name] for name in sorted(manifest.models, key=place)}
