"""A run's summary, as Markdown for its page in the Prefect UI."""

import re
from collections.abc import Iterable

from schemas.manifest import Scores
from schemas.records import Outcome
from schemas.settings import Config
from tasks.evaluate.catalogue import PATH_SCORES, headline
from tasks.evaluate.gate import leaderboard
from tasks.publish.stores import public_address


def _text(text: str) -> str:
    """Whatever a user typed stays text."""
    return re.sub(r"[\\`*_\[\]<>|&#!~:@]", lambda mark: f"&#{ord(mark[0])};", text)


def _table(titles: dict[str, str], rows: Iterable[tuple[str, str, Scores]]) -> str:
    lines = [["Model", "Status", *titles.values()], ["---"] * (len(titles) + 2)]
    lines += [[model, status, *map(scores.shown, titles)] for model, status, scores in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def summary(outcomes: dict[str, Outcome], notes: list[str], config: Config) -> str:
    parts = [f"**Attention:** {_text(note)}" for note in notes]
    for name, outcome in outcomes.items():
        parts.append(f"## {_text(name)}")
        if outcome.release:
            manifest = outcome.release.manifest
            board = leaderboard(manifest).items()
            parts.append(
                _table(
                    headline(manifest),
                    (
                        (model, "best" if model == manifest.best else one.status, one)
                        for model, one in board
                    ),
                )
            )
            if manifest.best:
                state = (
                    "Unchanged since"
                    if outcome.unchanged
                    else "A trial,"
                    if manifest.trial
                    else "Published as"
                )
                address = public_address(config, f"{name}/{manifest.report}")
                parts.append(f"{state} release {manifest.release}. [Open the report]({address})")
        elif backtests := [
            (model, "backtested", job) for model, job in outcome.trained.items() if job.weeks
        ]:
            parts.append(_table(PATH_SCORES, backtests))
    return "\n\n".join(parts)
