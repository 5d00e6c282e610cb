"""What the price paper prints, for Türkiye's intraday prices of January to June 2018."""

# Mean, standard deviation, minimum, maximum.
TABLE_2 = {
    "Original": (178.130, 33.096, 2.530, 256.930),
    "Transformed": (0.000, 1.004, -5.199, 5.199),
}

COLUMNS = {"mean": "Mean", "std": "STD", "max": "Max", "min": "Min", "ks": "KS", "ace": "ACE"}
# As in COLUMNS, and then minutes of computing. Its p-values do not follow from its KS statistics.
TABLE_3 = {
    "dcgan": (182.30, 28.39, 253.18, 16.99, 0.023, -0.004, 24.95),
    "lsgan": (184.09, 34.09, 256.92, 2.60, 0.030, -0.012, 23.64),
    "sagan": (182.25, 29.36, 255.26, 4.73, 0.041, -0.021, 40.04),
    "wgan": (178.41, 32.99, 256.88, 2.55, 0.045, 0.002, 24.04),
    "wgan-gp": (176.96, 30.78, 225.32, 4.98, 0.043, -0.029, 24.64),
    "dragan": (181.86, 28.22, 254.25, 8.64, 0.038, 0.001, 48.84),
    "ragan": (177.24, 30.37, 256.90, 7.16, 0.011, 0.011, 25.84),
    "ralsgan": (178.55, 31.05, 230.74, 3.42, 0.036, 0.015, 25.23),
    "ylgan": (179.53, 31.21, 256.55, 6.70, 0.027, -0.002, 44.49),
    "biggan": (180.45, 30.62, 249.72, 3.77, 0.019, 0.008, 52.03),
    "biggan-deep": (178.04, 32.15, 256.93, 3.11, 0.043, -0.042, 90.69),
    "transgan": (175.65, 34.71, 226.39, 6.96, 0.048, -0.039, 159.99),
}
SCENARIOS = 100  # pooled, since one alone has a KS of about 0.02 by chance
