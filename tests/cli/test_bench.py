import re
import subprocess

from hearhear.bench.processes import HEARHEAR


def test_bench_measures_a_real_server_and_says_how_many_rooms_fit():
    said = subprocess.check_output([*HEARHEAR, "bench", "--rooms=1", "--seconds=12"], text=True)
    cores = float(re.search(r"A room takes ([\d.]+) of a core", said)[1])
    have, rooms = map(
        int, re.search(r"These (\d+) cores hold about (\d+) such rooms", said).groups()
    )
    assert cores > 0
    assert rooms * cores < have
