"""Draws hearhear beside its peer."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.scoring import Transcriber

_PANELS = {
    "Word errors, %": lambda result: 100 * result.error_rate,
    "Delay at p50, s": lambda result: result.delay[0],
    "CPU, cores": lambda result: result.cores,
}
_COLOURS = "#1a6fb5", "#a9b1ba"
_BAR = 0.38


def draw(path: Path, results: dict[str, dict[str, Transcriber]]) -> None:
    """`results` are by transcriber, then by input."""
    figure = Figure(figsize=(9, 2.6), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for axes, (title, measure) in zip(panels, _PANELS.items(), strict=True):
        for number, (name, by_input) in enumerate(results.items()):
            rows, values = np.arange(len(by_input)), list(map(measure, by_input.values()))
            bars = axes.barh(rows + number * _BAR, values, _BAR, color=_COLOURS[number], label=name)
            axes.bar_label(bars, fmt="{:#.2g}" if max(values) < 10 else "{:.1f}", padding=3)
            axes.set_yticks(rows + _BAR / 2, by_input)
        axes.set_title(title, loc="left", fontsize=10)
        axes.set_xticks([])
        axes.margins(x=0.2)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.savefig(path, dpi=130)
