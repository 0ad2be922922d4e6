"""One cross-validation fold of the forest recipe, fitted on its training rows alone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from hearhear.estimates.features import Flags
from hearhear.estimates.nonverbal.behaviours import BEHAVIOURS, BITS
from hearhear.estimates.nonverbal.patterns import Pattern, pattern_features
from hearhear_export.nonverbal.mining import mine, moving_speed
from hearhear_export.nonverbal.selection import Effect, effect
from hearhear_export.nonverbal.sheet import Column, Kind, Sheet

_TREES = 100
_MOST_ROWS_A_TREE = 4000  # about the size of the paper's balanced sets
_SMALLEST_LEAF = 5


@dataclass(frozen=True)
class Fold:
    """It has features for every row, but only the `training` rows were used to choose them."""

    training: Flags
    moving_speed: float | None
    patterns: list[Pattern]
    columns: dict[str, Column]
    kinds: dict[str, Kind]

    @classmethod
    def mined(cls, sheet: Sheet, training: Flags) -> Self:
        instants = sheet.instants_of(training)
        speed = moving_speed(sheet.activity.speed[:, instants])
        activity = sheet.activity.with_heads(speed)
        observed = np.bitwise_or.reduce(activity.known[instants])
        singles = [(name,) for name in BEHAVIOURS if observed & BITS[name]]
        patterns = [*singles, *mine(activity.holds[instants])]
        by_kind = dict(sheet.columns)
        by_kind["co-occurrence"] = pattern_features(activity, patterns, sheet.starts)
        columns = {name: column for own in by_kind.values() for name, column in own.items()}
        kinds = {name: kind for kind, own in by_kind.items() for name in own}
        return cls(training, speed, patterns, columns, kinds)

    def effects(self, important: Flags) -> dict[str, Effect]:
        truth = important[self.training]
        return {name: effect(column[self.training], truth) for name, column in self.columns.items()}

    def matrix(self, names: Iterable[str], rows: Flags | NDArray[np.int64]) -> NDArray[np.float32]:
        return np.stack([self.columns[name][rows] for name in names], axis=1)

    def forest(self, names: Collection[str], important: Flags) -> RandomForestClassifier:
        """Trained on equal numbers of important and other utterances."""
        dice = np.random.default_rng(0)
        sides = [np.flatnonzero(self.training & side) for side in (important, ~important)]
        count = min(map(len, sides))
        rows = np.concatenate([dice.choice(side, count, replace=False) for side in sides])
        forest = RandomForestClassifier(
            _TREES,
            min_samples_leaf=_SMALLEST_LEAF,
            max_samples=min(len(rows), _MOST_ROWS_A_TREE),
            n_jobs=-1,
            random_state=0,
        )
        return forest.fit(self.matrix(names, rows), important[rows])


def selected(effects: dict[str, Effect]) -> list[str]:
    """If none passes, the forest gets the one with the largest effect."""
    passing = [name for name, each in effects.items() if each.is_selected]
    return passing or [max(effects, key=lambda name: effects[name].d)]
