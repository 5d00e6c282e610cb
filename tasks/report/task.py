"""The Prefect edge of telling people how a run went."""

from datetime import date

from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.blocks.core import Block

from schemas.config import Config
from schemas.errors import WattloomError
from schemas.records import Outcome
from tasks.report.alerts import alerts
from tasks.report.summary import summary


def tell(outcomes: dict[str, Outcome], config: Config) -> None:
    today = date.today()
    notes = [
        note
        for name, outcome in outcomes.items()
        for note in alerts(name, outcome, config.datasets[name], today)
    ]
    for note in notes:
        get_run_logger().warning("%s", note)
    description = "Leaderboard and report links" + ("; needs attention" if notes else "")
    create_markdown_artifact(
        summary(outcomes, notes, config), key="summary", description=description
    )
    if notes and config.notify:
        notify(config.notify, "\n".join(notes))


def notify(slug: str, text: str) -> None:
    try:
        Block.load(slug).notify(text, subject="Wattloom needs attention")  # type: ignore[union-attr]
    except Exception as error:
        # A notifier's own message may hold its secret address.
        raise WattloomError(
            f"cannot notify through the block {slug} ({type(error).__name__})"
        ) from None
