"""Each score's name and meaning, for people."""

from schemas.manifest import Manifest

# Score: (title, what it measures).
CATALOGUE: dict[str, dict[str, tuple[str, str]]] = {
    "Realism": {
        "auc": ("Detection AUC", "Trees telling synthetic from held-out days; 0.5 is a coin toss"),
        "coverage": ("Coverage", "Share of held-out days with a synthetic day nearby"),
        "autocorrelation": ("Autocorrelation", "Mean error over lags of up to one week"),
        "ramps": ("Ramps", "Gap between the distributions of step-to-step changes"),
        "midnight_ramps": ("Ramps at midnight", "The same, from one day into the next"),
        "daily_energy": ("Daily mean", "Gap between the distributions of daily energy or price"),
        "peak_size": ("Peak size", "Gap between the distributions of daily peaks"),
        "peak_hour": ("Peak hour", "Gap between the distributions of their time"),
        "load_factor": ("Load factor", "Gap between the distributions of mean over peak"),
        "skewness": ("Skewness", "Absolute error"),
        "kurtosis": ("Kurtosis", "Absolute error"),
        "zeros": ("Zeros", "Error in the share of values that are zero"),
        "weekday": ("Weekday", "Error in each weekday's level, in standard deviations"),
        "season": ("Season", "Error in each month's level, in standard deviations"),
        "meter_spread": ("Spread of meters", "Gap between the distributions of meters' means"),
        "peak_of_10": ("Peak of 10 meters", "Their sum's peak over its mean, synthetic over real"),
        "peak_of_100": ("Peak of 100 meters", "The same for 100"),
    },
    "Usefulness": {
        "forecast": (
            "Forecast error",
            "Of a day-ahead model trained on this data, over one trained on real data",
        ),
    },
    "Privacy": {
        "near_train": (
            "Nearer to training",
            "Share of days nearer to training than to held-out days",
        ),
        "copies": ("Near-copies", "Share of days that closely follow one training day"),
        "rescaled_copies": ("Rescaled copies", "The same, at any level and size"),
        "exact_copies": ("Exact copies", "Share of days that all but equal one training day"),
        "membership": ("Membership AUC", "Guessing which real days were trained on"),
        "meter_near_train": (
            "Meters nearer to training",
            "Share nearer to training than to held-out meters",
        ),
        "meter_copies": (
            "Copied meters",
            "Share of training meters whose habits a synthetic one has",
        ),
        "meter_membership": ("Meter membership AUC", "Guessing which real meters were trained on"),
    },
    "The price paper's scores": {
        "ks": (
            "KS statistic",
            "Gap between the distributions of all prices, against the training days",
        ),
        "ace": ("ACE", "Share of real prices in the synthetic 95% interval, less 0.95"),
        "acf_error": ("Autocorrelation to 168 hours", "Mean error, against the training days"),
    },
    "Soundness": {
        "within_day": ("Variation within days", "Synthetic over real"),
        "between_days": ("Variation between days", "Synthetic over real"),
        "variety": ("Variety", "Distance from a day to its nearest fellow, synthetic over real"),
        "out_of_range": ("Out of range", "Share of values far outside the real range"),
    },
}
TITLES = {name: title for group in CATALOGUE.values() for name, (title, _) in group.items()}
PATH_SCORES = {
    "crps": "CRPS",
    "coverage_90": "Prices in 90% band",
    "weekly_coverage_90": "Weekly means in it",
    "var_95_breaches_high": "VaR breaches, high",
    "var_95_breaches_low": "VaR breaches, low",
}


def headline(manifest: Manifest) -> dict[str, str]:
    """The scores of a leaderboard, with their titles."""
    if manifest.horizon_days:
        return PATH_SCORES
    last = ("near_train", "copies") if manifest.privacy_gate else ("autocorrelation", "ramps")
    return {name: TITLES[name] for name in ("auc", "coverage", "forecast", *last)}
