"""Scores telling voices apart on one channel: `python benchmarks/speakers.py DATA`.

DATA holds `ami-mixed/` (clips with `.rttm`), and `calls/` and `headsets/` (a folder of tracks and a
`.json` for each), which are mixed down. `--cpu` also runs the recogniser, for the cost.
`--pairs` also gives every two voices of the calls a talk of their own, and `--hour` joins held-out
clips into a long meeting.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from itertools import chain, combinations, cycle, pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.signal import resample_poly

from hearhear.audio.listener import Listener
from hearhear.audio.vad import FRAME_SAMPLES
from hearhear.diarisation.diariser import Diariser, Said
from hearhear.diarisation.names import VoiceNames
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.pipeline import Models, Pipeline
from hearhear.pipeline.mixed import RecentAudio
from hearhear.pipeline.workers import Jobs
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import mix, read_audio
from hearhear.sources.speakers import listen, who_spoke

CHOSEN_ON = "EN2001a", "EN2003a", "EN2006", "trn03", "trn06", "0002", "00d6", "010e", "01f7"
IN_THE_HOUR = "ES2003a", "ES2003b", "ES2004a", "EN2004a"  # six people who say more than a word
RATE = 100  # steps a second
EDGE = SAMPLE_RATE // 10  # the sound kept on each side of a line
PAUSE_SECONDS = 1  # AMI's turns run through pauses, so ours do too, up to this long


def recordings(data):
    for path in sorted(data.glob("ami-mixed/*.flac")):
        rows = map(str.split, path.with_suffix(".rttm").read_text("utf-8").splitlines())
        truth = [Said(float(r[3]), float(r[3]) + float(r[4]), r[7]) for r in rows]
        yield "meetings", path.stem, read_audio(path), truth
    for kind, folder in ("meetings", "headsets"), ("calls", "calls"):
        for path in sorted(data.glob(f"{folder}/*.json")):
            tracks = [read_audio(each) for each in sorted(path.with_suffix("").iterdir())]
            lines = json.loads(path.read_text())
            truth = [Said(u["start"], u["end"], path.stem + u["speaker"]) for u in lines]
            yield kind, path.stem, mix(tracks), bridged(truth)


def pairs(data):
    """Two voices' lines, shuffled. One person may be in several calls, and so meet themselves."""
    voices = defaultdict(list)
    for path in sorted(data.glob("calls/*.json")):
        tracks = {each.stem: read_audio(each) for each in path.with_suffix("").iterdir()}
        for line in json.loads(path.read_text()):
            first, last = (round(line[end] * SAMPLE_RATE) for end in ("start", "end"))
            sound = tracks[line["speaker"]][max(first - EDGE, 0) : last + EDGE]
            voices[path.stem + line["speaker"]].append(sound)
    random = np.random.default_rng(0)
    for two in combinations(voices, 2):
        if two[0].startswith(CHOSEN_ON) != two[1].startswith(CHOSEN_ON):
            continue
        lines = [(name, sound) for name in two for sound in voices[name]]
        sounds, truth, at = [], [], 0
        for name, sound in map(lines.__getitem__, random.permutation(len(lines))):
            pause = round(random.choice([0.05, 0.4, 0.9, 1.3]) * SAMPLE_RATE)
            sounds.append(np.pad(sound, (pause, 0)))
            start, at = at + pause, at + len(sounds[-1])
            truth.append(Said((start + EDGE) / SAMPLE_RATE, (at - EDGE) / SAMPLE_RATE, name))
        yield "pairs", two[0], np.concatenate(sounds), bridged(truth)


def long_meeting(parts, minutes):
    """The parts come back again and again, each time at another speed, level and noise."""
    random, sounds, truth, at, parts = np.random.default_rng(0), [], [], 0, cycle(parts)
    while at < 60 * minutes:
        (samples, said), percent = next(parts), random.integers(97, 104)
        sound = resample_poly(samples, percent, 100) * random.uniform(0.5, 1)
        noise = random.standard_normal(len(sound)) * sound.std() / random.uniform(20, 100)
        sounds.append((sound + noise).astype(np.float32))
        times = at + np.array([(each.start, each.end) for each in said]) * percent / 100
        truth += [Said(*ends, each.speaker) for ends, each in zip(times, said, strict=True)]
        at += len(sound) / SAMPLE_RATE
    return np.concatenate(sounds), truth


def framed(samples):
    return np.pad(samples, (0, SAMPLE_RATE - len(samples) % FRAME_SAMPLES)).reshape(
        -1, FRAME_SAMPLES
    )


def with_hindsight(frames, models):
    heard = listen(frames, models.voices, Jobs(models.workers, live=False))
    return who_spoke([turn for _, turns in heard for turn in turns]), []


def live(frames, models):
    """Also how far into each line of over 2 s its speaker was first shown."""
    listener, recent, shown, said = Listener(), RecentAudio(), {}, []
    diariser = Diariser(models.voices, VoiceNames().for_channel())
    listener.add("mix", mixed=True)
    for frame in frames:
        recent.add(frame)
        for heard in listener.hear({"mix": frame}):
            for clip in diariser.follow(heard, recent.until(listener.time)):
                shown.setdefault((clip.id, clip.speaker), listener.time - clip.start)
                said += [clip] * (clip.stage == "closed")
    long = (c for c in said if c.end - c.start > 2 and c.speaker != UNKNOWN_SPEAKER)
    return [Said(c.start, c.end, c.speaker) for c in said], [shown[c.id, c.speaker] for c in long]


def bridged(said):
    said = sorted(said, key=lambda each: each.start)
    pauses = [
        Said(a.end, b.start, a.speaker)
        for a, b in pairwise(said)
        if a.speaker == b.speaker and 0 < b.start - a.end < PAUSE_SECONDS
    ]
    return said + pauses


def activity(said, steps):
    rows = defaultdict(lambda: np.zeros(steps))
    for each in said:
        rows[each.speaker][round(each.start * RATE) : round(each.end * RATE)] = 1
    unknown = rows.pop(UNKNOWN_SPEAKER, np.zeros(steps))
    return np.array([*rows.values()]).reshape(-1, steps), unknown


def score(truth, found, steps):
    """DER has no collar, counts overlaps, and takes unknown speech as missed."""
    (true, _), (ours, unknown) = activity(truth, steps), activity(bridged(found), steps)
    rows, columns = linear_sum_assignment(-(true @ ours.T))
    right, speakers = (true[rows] * ours[columns]).sum(axis=0), true.sum(axis=0)
    alone = speakers == 1
    return Counter(
        alone=alone.sum(),
        right=right[alone].sum(),
        wrong=(ours.sum(axis=0) - right)[alone].sum(),
        unknown=unknown[alone].sum(),
        one_voice=true[:, alone].sum(axis=1).max(),
        errors=(np.maximum(speakers, ours.sum(axis=0)) - right).sum(),
        speech=speakers.sum(),
        recordings=1,
        counted=len(ours) == (true[:, alone].sum(axis=1) >= RATE).sum(),
    )


def cpu_seconds(frames, models, *, is_live, is_mixed):
    """A live pipeline is waited for at each frame, so that it makes every partial caption."""
    began, pipeline = time.process_time(), Pipeline(models, live=is_live)
    if is_mixed:
        pipeline.join_mixed("mix", None if is_live else with_hindsight(frames, models)[0])
    else:
        pipeline.join("mix")
    for frame in frames:
        pipeline.hear({"mix": frame})
        pipeline.wait_until(at_most_pending=0)
        pipeline.collect()
    pipeline.stop()
    pipeline.finish()
    return time.process_time() - began


def summary(n):
    shares = (f"{k} {n[k] / n['alone']:.1%}" for k in ("right", "wrong", "unknown", "one_voice"))
    return f"{', '.join(shares)}, DER {n['errors'] / n['speech']:.1%}"


def timed(frames, stamps):
    """Notes the CPU time as each quarter of them begins."""
    for quarter in np.array_split(frames, 4):
        stamps.append(time.process_time())
        yield from quarter


def report_an_hour(data, models):
    parts = [(sound, truth) for _, name, sound, truth in recordings(data) if name in IN_THE_HOUR]
    samples, truth = long_meeting(parts, 60)
    frames = framed(samples)
    for mode, diarise in ("import", with_hindsight), ("live", live):
        found, _ = diarise(timed(frames, stamps := []), models)
        seconds = np.diff([*stamps, time.process_time()]).round()
        voices = [
            len({each.speaker for each in found if each.start < 60 * minutes} - {UNKNOWN_SPEAKER})
            for minutes in (15, 30, 45, 60)
        ]
        print(f"An hour, {mode}, {summary(score(truth, found, 2 * len(frames)))}")
        print(f"  by quarters: {voices} voices so far, {seconds} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--pairs", action="store_true")
    parser.add_argument("--hour", action="store_true")
    arguments, models = parser.parse_args(), Models.load(device="cpu")
    totals, delays, costs = defaultdict(Counter), [], Counter()
    paired = pairs(arguments.data) if arguments.pairs else ()
    for kind, name, samples, truth in chain(recordings(arguments.data), paired):
        frames, split = framed(samples), "chosen on" if name.startswith(CHOSEN_ON) else "held out"
        for mode, diarise in ("import", with_hindsight), ("live", live):
            found, waits = diarise(frames, models)
            totals[split, kind, mode] += score(truth, found, 2 * len(frames))
            delays += waits * (split == "held out" and kind != "pairs")
        if arguments.cpu and name in ("ES2003a", "ff0296d00e5e4184"):
            models.warm_up()
            for is_live in False, True:
                costs[is_live, False] += cpu_seconds(
                    frames, models, is_live=is_live, is_mixed=False
                )
                costs[is_live, True] += cpu_seconds(frames, models, is_live=is_live, is_mixed=True)
    for key, n in sorted(totals.items()):
        counted = f"count right in {n['counted']} of {n['recordings']}"
        print(*key, summary(n), counted, sep=", ")
    print(f"Live, {np.mean(np.array(delays) <= 2):.0%} of {len(delays)} long lines named in 2 s.")
    for is_live in (False, True) * arguments.cpu:
        ratio = costs[is_live, True] / costs[is_live, False]
        print(f"{'Live' if is_live else 'Import'}: {ratio:.2f} times the CPU of captions alone.")
    if arguments.hour:
        report_an_hour(arguments.data, models)


if __name__ == "__main__":
    main()
