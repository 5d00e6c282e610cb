import numpy as np
import pytest
from scipy.stats import norm

from tasks.evaluate import load_paper as paper
from tasks.evaluate.load_tables import GRID, TABLE_1

DAYS = np.random.default_rng(0).uniform(0.2, 0.6, (2000, 4))


def test_a_shift_moves_wasserstein_mean_and_errors_by_its_size_and_leaves_the_spread():
    for score in (paper.wasserstein, paper.mean_difference, paper.rmse, paper.mae):
        assert score(DAYS, DAYS + 0.1) == pytest.approx(0.1)
    assert paper.std_difference(DAYS, DAYS + 0.1) == pytest.approx(0, abs=1e-12)


def test_two_point_distributions_give_their_known_distances():
    real = np.array([[0.0], [1.0]])
    synthetic = np.array([[0.0], [0.0]])
    assert paper.wasserstein(real, synthetic) == 0.5
    assert paper.std_difference(real, synthetic) == 0.5
    assert paper.rmse(real, synthetic) == pytest.approx(0.5**0.5)
    assert paper.jensen_shannon(real, synthetic) == pytest.approx(1.5 - 0.75 * np.log2(3))
    assert paper.jensen_shannon(synthetic, synthetic + 1) == pytest.approx(1)
    assert paper.jensen_shannon(real, real) == 0


@pytest.mark.parametrize("gap", [0, 1, 3])
def test_logistic_accuracy_is_the_best_possible_for_two_normals(gap):
    real, synthetic = np.random.default_rng(1).normal(size=(2, 4000, 1))
    assert paper.logistic_accuracy(real, synthetic + gap) == pytest.approx(
        norm.cdf(gap / 2), abs=0.02
    )


def test_scores_do_not_depend_on_the_unit():
    assert paper.paper_scores(DAYS * 1000, DAYS[::-1] * 1100) == paper.paper_scores(
        DAYS, DAYS[::-1] * 1.1
    )


@pytest.mark.parametrize(
    ("score", "value", "grade"),
    [
        ("wasserstein", 0.149, "excellent"),
        ("wasserstein", 0.15, "good"),
        ("wasserstein", 0.25, "poor"),
        ("logistic_accuracy", 0.6, "ideal"),
        ("logistic_accuracy", 0.65, "tolerable"),
        ("rmse", 0.2647, "poor"),
    ],
)
def test_grades_follow_table_1(score, value, grade):
    assert TABLE_1[score].of(value) == grade


def test_the_grid_holds_the_papers_choice():
    assert len(GRID) == 108
    assert {"latent_size": 16, "batch_size": 128, "critic_steps": 10, "penalty_weight": 2} in GRID
