"""What the text model costs a room: its share of a core, and how long a line waits for its marks.

FOLDER is a corpus. Its first test meetings are cut as live speech is.
"""

import time
from pathlib import Path

import numpy as np
import typer

from hearhear.bundles import load_bundle
from hearhear.corpus_layout import read_corpus
from hearhear.estimates.estimator import Estimator
from hearhear.estimates.observations import Speech
from hearhear_export.corpus.mishearing import misheard


def main(folder: Path, meetings: int = 2) -> None:
    bundle, costs, seconds = load_bundle(), [], 0.0
    for meeting in map(misheard, read_corpus([folder], "test")[:meetings]):
        bundle.warm_up(meeting.language)
        estimator = Estimator(bundle, meeting.language)
        for line, said in enumerate(meeting.utterances):
            began = time.process_time()
            estimator.estimate(
                Speech(str(line), said.speaker, said.start, said.end, said.text, True)
            )
            costs.append(time.process_time() - began)
        seconds += meeting.utterances[-1].end - meeting.utterances[0].start
    p50, p95, most = np.percentile(costs, [50, 95, 100]) * 1000
    print(f"{len(costs)} lines in {seconds / 60:.0f} minutes: {sum(costs) / seconds:.3f} of a core")
    print(f"CPU time for a line: p50 {p50:.0f} ms, p95 {p95:.0f} ms, at most {most:.0f} ms")


if __name__ == "__main__":
    typer.run(main)
