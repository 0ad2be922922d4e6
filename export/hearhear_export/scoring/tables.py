"""Shows an evaluation to people, and writes it for programs."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from hearhear.errors import UserError
from hearhear_export.scoring.evaluation import Section


def show(sections: Sequence[Section]) -> None:
    console = Console(markup=False, highlight=False)
    for section in sections:
        console.print(f"{section.title} ({section.rows:,} rows)", style="bold")
        table = Table("%", "bundle", "95% interval", "baseline", box=box.SIMPLE_HEAD)
        for name, (value, low, high) in section.figures.items():
            baseline = section.baseline.get(name, math.nan)
            table.add_row(
                name,
                f"{100 * value:.1f}",
                f"{100 * low:.1f} to {100 * high:.1f}",
                "" if math.isnan(baseline) else f"{100 * baseline:.1f}",
            )
        console.print(table)


def write_json(sections: Sequence[Section], path: Path) -> None:
    figures = {
        section.title: {
            name: {
                key: None if math.isnan(number) else round(float(number), 4)
                for key, number in (
                    *estimate._asdict().items(),
                    ("baseline", section.baseline.get(name, math.nan)),
                )
            }
            for name, estimate in section.figures.items()
        }
        for section in sections
    }
    try:
        path.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
