"""Finds which behaviours tend to happen together, and when a head counts as moving."""

import numpy as np
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture

from hearhear.estimates.nonverbal.behaviours import BEHAVIOURS, BITS
from hearhear.estimates.nonverbal.patterns import Pattern

_MOST_PATTERNS = 125  # as many as the paper found
_LONGEST = 3
_LEAST_COINCIDENCE = 0.1
_LEAST_SHARE = 0.002  # of all instants: anything rarer may be an error of measurement
_MIXTURE_SAMPLES = 50_000


def moving_speed(speeds: NDArray[np.float32]) -> float | None:
    """The boundary between two Gaussians fitted to the speeds. None with too few samples."""
    seen = speeds[np.isfinite(speeds)].astype(float)
    seen = seen[:: len(seen) // _MIXTURE_SAMPLES + 1]
    if len(np.unique(seen)) < 2:
        return None
    mixture = GaussianMixture(2, random_state=0).fit(seen[:, None])
    between = np.linspace(mixture.means_.min(), seen.max(), 10_000)
    return float(between[(mixture.predict(between[:, None]) == mixture.means_.argmax()).argmax()])


def mine(holds: NDArray[np.uint32]) -> list[Pattern]:
    """Vahdatpour's clustering of the coincidence graph.

    The commonest behaviour is joined by the one that most often coincides with it, and so on.
    Their joint occurrences then leave the graph, so that the next pattern is a different one.
    """
    codes, counts = np.unique(holds, return_counts=True)
    left = codes[:, None] & np.array(list(BITS.values())) > 0
    least = max(_LEAST_SHARE * len(holds), 1)
    found: dict[Pattern, None] = {}
    while len(found) < _MOST_PATTERNS and (sizes := counts @ left).max() >= least:
        members = [int(sizes.argmax())]
        together = left[:, members[0]].copy()
        while len(members) < _LONGEST:
            shared = counts[together] @ left[together]
            shared[members] = 0
            if shared.max() < max(least, _LEAST_COINCIDENCE * counts[together].sum()):
                break
            members.append(int(shared.argmax()))
            together &= left[:, members[-1]]
            found[tuple(BEHAVIOURS[member] for member in sorted(members))] = None
        left[np.ix_(together, members)] = False
    return list(found)[:_MOST_PATTERNS]
