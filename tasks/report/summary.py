"""A run's summary, as Markdown for its page in the Prefect UI."""

import re
from collections.abc import Iterable, Iterator

from schemas.config import Config
from schemas.manifest import Manifest, Scores
from schemas.records import Outcome
from tasks.evaluate.catalogue import PATH_SCORES, headline
from tasks.evaluate.gate import leaderboard
from tasks.storage.pair import public_address


def _text(text: str) -> str:
    """Whatever a user typed stays text."""
    return re.sub(r"[\\`*_\[\]<>|&#!~:@]", lambda mark: f"&#{ord(mark[0])};", text)


def _link(what: str, key: str, config: Config) -> str:
    """The UI does not follow links to files, so a folder's file is only named."""
    if address := public_address(config, key):
        return f"[Open {what}]({address})."
    return f"The public store has {what} as {_text(key)}."


def _table(titles: dict[str, str], rows: Iterable[tuple[str, str, Scores]]) -> str:
    lines = [["Model", "Status", *titles.values()], ["---"] * (len(titles) + 2)]
    lines += [[model, status, *map(scores.shown, titles)] for model, status, scores in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def summary(outcomes: dict[str, Outcome], notes: list[str], config: Config) -> str:
    parts = [f"**Attention:** {_text(note)}" for note in notes]
    for name, outcome in outcomes.items():
        backtests = [
            (model, "backtested", job) for model, job in outcome.trained.items() if job.weeks
        ]
        if outcome.release:
            parts.append(f"## {_text(name)}")
            parts += _release(outcome.release.manifest, config, unchanged=outcome.unchanged)
        elif backtests:
            parts += f"## {_text(name)}", _table(PATH_SCORES, backtests)
    return "\n\n".join(parts)


def sample_summary(model: str, notes: list[str], key: str, config: Config) -> str:
    return " ".join([f"Drawn from {model}.", *notes, _link("the sample", key, config)])


def _release(manifest: Manifest, config: Config, *, unchanged: bool) -> Iterator[str]:
    board = leaderboard(manifest)
    yield _table(
        headline(manifest), ((name, manifest.standing(name), board[name]) for name in board)
    )
    if manifest.best:
        fresh = "A trial," if manifest.trial else "Published as"
        link = _link("the report", f"{manifest.dataset}/{manifest.report}", config)
        yield f"{'Unchanged since' if unchanged else fresh} release {manifest.release}. {link}"
