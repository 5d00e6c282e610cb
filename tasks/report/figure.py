"""The look of every chart, and its way into a page."""

import io
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gan.data import Floats

REAL, SYNTHETIC, OTHER = "#33475b", "#e07b22", "#2a9d8f"
STYLE = {
    "axes.edgecolor": "#b8c0c8",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": "#55616d",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.xmargin": 0,
    "font.size": 9,
    "grid.color": "#edf0f2",
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "lines.linewidth": 1.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "wattloom",
    "text.parse_math": False,
    "xtick.color": "#55616d",
    "ytick.color": "#55616d",
}
Pair = Sequence[Floats]  # real, synthetic
Arguments = ParamSpec("Arguments")


def wide_chart(draw: Callable[Concatenate[Axes, Arguments], None]) -> Callable[Arguments, Markup]:
    return chart(draw, 12)


def chart(
    draw: Callable[Concatenate[Axes, Arguments], None], inches: float = 4.4
) -> Callable[Arguments, Markup]:
    """Turn a function that draws on axes into one that returns inline SVG."""

    @wraps(draw)
    def svg(*arguments: Arguments.args, **named: Arguments.kwargs) -> Markup:
        with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
            figure = Figure(figsize=(inches, 2.8))
            # Fixed margins cost a third of what measuring the labels does.
            axes = figure.add_axes((0.7 / inches, 0.16, 1 - 0.83 / inches, 0.74))
            draw(axes, *arguments, **named)
            if axes.get_legend_handles_labels()[0]:
                axes.legend(
                    loc="lower left", bbox_to_anchor=(-0.02, 0.98), ncols=4, columnspacing=1
                )
            text = io.StringIO()
            figure.savefig(text, format="svg", transparent=True)
        body = text.getvalue()
        body = re.sub(
            r"<(metadata|style)\b.*?</\1>", "", body[body.index("<svg") :], flags=re.DOTALL
        )
        body = re.sub(r' (xmlns(:\w+)?|id)="(?![mp][0-9a-f]{10})[^"]*"', "", body)
        return Markup(re.sub(r"\s+", " ", _short_coordinates(body)))

    return svg


def sides(pair: Pair) -> list[tuple[Floats, str, str]]:
    return list(zip(pair, (REAL, SYNTHETIC), ("Real", "Synthetic"), strict=True))


def hours_axis(axes: Axes, steps: int, unit: str) -> Floats:
    axes.set(xlabel="Hour of the day", ylabel=unit, xticks=range(0, 24, 3))
    return np.linspace(0, 24, steps, endpoint=False)


def _short_coordinates(svg: str) -> str:
    """Hundredths of a point are enough for the eye, and more would only encode exact values."""
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r"(\d\.\d\d)\d+", r"\1", tag[0]), svg)
