"""Each score's name and meaning, for people."""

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
    "Soundness": {
        "within_day": ("Variation within days", "Synthetic over real"),
        "between_days": ("Variation between days", "Synthetic over real"),
        "variety": ("Variety", "Distance from a day to its nearest fellow, synthetic over real"),
        "out_of_range": ("Out of range", "Share of values far outside the real range"),
    },
}
TITLES = {name: title for group in CATALOGUE.values() for name, (title, _) in group.items()}
HEADLINE = ("auc", "coverage", "forecast", "near_train", "copies")
