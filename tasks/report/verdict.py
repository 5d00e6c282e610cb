"""The scores of a release's best model, in plain words."""

from schemas.manifest import Scores

# How far the AUC may pass what real data scores, and what to say up to there.
LIKENESS = (
    (0.05, "Its days are about as hard to tell from real days as other real days are."),
    (0.15, "Its days are close to real days; a classifier tells them apart only part of the time."),
    (0.30, "Its days follow the broad patterns, but a classifier often tells them from real days."),
    (1.00, "Its days are easy to tell from real days, so rely on it for broad patterns only."),
)


def likeness(model: Scores, real: Scores) -> str:
    excess = model.scores["auc"] - max(real.scores["auc"], 0.5)
    return next(words for limit, words in LIKENESS if excess <= limit)


def usefulness(model: Scores) -> str | None:
    if (ratio := model.scores.get("forecast")) is None:
        return None
    if ratio < 1.005:
        amount = "no more error than"
    elif ratio < 2:
        amount = f"{ratio - 1:.0%} more error than"
    else:
        amount = f"{ratio:.1f} times the error of"
    return f"A day-ahead forecaster trained on it has {amount} one trained on real data."


def calibrated(model: Scores) -> bool:
    """Whether a backtest's 90% bands held about what they should."""
    return 0.85 <= model.scores["coverage_90"] <= 0.95 and model.scores["weekly_coverage_90"] >= 0.8
