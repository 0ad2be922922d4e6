"""Damaged copies of good input. They are seeded, and FUZZ_TIMES multiplies how many are tried."""

import os

from hypothesis import strategies as st


def examples(usual):
    return usual * int(os.environ.get("FUZZ_TIMES", "1"))


@st.composite
def damaged(draw, whole, pieces=(), reach=None):
    """Stretches are replaced by noise or by `pieces`, within `reach` bytes of either end."""
    data = bytearray(whole)
    extremes = [b"\0", b"\xff", b"\0" * 4, b"\xff" * 4, b"\xff\xff\xff\x7f"]
    for _ in range(draw(st.integers(1, 5))):
        dice = draw(st.randoms(use_true_random=True))
        at = dice.randrange(min(reach or len(data), len(data)) + 1)
        at = dice.choice([at, len(data) - at])
        new = dice.choice([dice.randbytes(1), dice.choice(extremes), dice.choice([*pieces, b""])])
        data[at : at + dice.choice([len(new)] * 6 + [0, 1, 9, len(data)])] = new
    return bytes(data)
