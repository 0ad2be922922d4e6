"""The context recipe from corpus to bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from hearhear.bundles.manifest import (
    AUDIO_FILE,
    ENCODER_FILE,
    HEAD_FILE,
    LABELS,
    TOKENIZER_FILE,
    Input,
    Manifest,
    ShortAudio,
)
from hearhear.errors import UserError
from hearhear.meeting.features import FEATURE_COUNT, SLOTS
from hearhear.models.wav2vec2 import AudioEncoding
from hearhear_export import packaging
from hearhear_export.context.calibration import calibrate
from hearhear_export.context.ear import calibrate_ear, learn_to_hear, listen
from hearhear_export.context.learning import Learner, Lesson, Syllabus, learn
from hearhear_export.context.network import WIDTH
from hearhear_export.corpus.layout import SHORT_SECONDS, Meeting
from hearhear_export.corpus.media import has_audio
from hearhear_export.fitting import checkpoint_path
from hearhear_export.graphs import write_graph
from hearhear_export.progress import CONSOLE

TEXT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Settings:
    student: Lesson
    teachers: tuple[Lesson, ...] = ()
    audio: AudioEncoding | None = None


def train(
    meetings: Sequence[Meeting], settings: Settings, out: Path, work: Path, device: torch.device
) -> Learner:
    training = packaging.labelled_split(meetings, "train")
    dev = packaging.labelled_split(meetings, "dev")
    ordinary = [meeting for meeting in training if not meeting.drill]
    if not ordinary:
        raise UserError("Every training meeting is a drill. Add ordinary meetings.")
    checkpoint = checkpoint_path(work, "student", (settings.student, settings.teachers), ordinary)
    student = _taught(ordinary, settings, checkpoint, device)
    if len(ordinary) < len(training):
        # It is its own teacher on ordinary meetings, so that only what is drilled changes.
        drill = Lesson(
            settings.student.encoder, epochs=0.3, rate=5e-5, stance_epochs=0, stretches=4
        )
        checkpoint = checkpoint_path(work, "drill", (checkpoint.name, drill), training)
        student = learn(Syllabus(training), drill, [student], device, checkpoint, student.network)
    inputs: list[Input] = ["words", "timing"]
    if any(meeting.gestures for meeting in training):
        inputs.append("gesture")
    manifest = Manifest(
        recipe="context",
        languages=packaging.languages_of(training),
        inputs=tuple(inputs),
        labels=LABELS,
        text_encoder=settings.student.encoder,
        thresholds=calibrate(student, dev),
        bare_words=packaging.bare_words_of(training),
    )
    if settings.audio:
        manifest = _with_ear(manifest, student, settings.audio, training, dev, out, checkpoint)
    _write_graphs(student, out)
    notes = [f"Student: {settings.student}", *(f"Teacher: {each}" for each in settings.teachers)]
    if settings.audio:
        notes.append("From synthetic voices the audio branch can learn words, but not tone.")
    packaging.seal(out, manifest, training, notes)
    return student


def _taught(
    training: Sequence[Meeting], settings: Settings, checkpoint: Path, device: torch.device
) -> Learner:
    """The student, after its teachers. Once it is finished they are no longer needed."""
    CONSOLE.print(f"Preparing {len(training)} training meetings.")
    syllabus, finished = Syllabus(training), checkpoint.with_suffix(".done")
    teachers = [
        learn(
            syllabus,
            each,
            [],
            device,
            checkpoint_path(checkpoint.parent, "teacher", each, training),
        )
        for each in settings.teachers
        if not (finished.exists() and checkpoint.exists())
    ]
    student = learn(syllabus, settings.student, teachers, device, checkpoint)
    finished.touch()
    return student


def _with_ear(
    manifest: Manifest,
    student: Learner,
    encoding: AudioEncoding,
    training: Sequence[Meeting],
    dev: Sequence[Meeting],
    out: Path,
    checkpoint: Path,
) -> Manifest:
    heard, held_out = (
        listen(student, list(filter(has_audio, split)), encoding) for split in (training, dev)
    )
    if heard is None or held_out is None:
        raise UserError(
            "The train and dev splits both need short utterances with audio. Add some, or leave "
            "audio out with --modalities t."
        )
    head, sounds = student.network.head, (encoding, heard.sounds.shape, float(heard.sounds.sum()))
    ear = learn_to_hear(
        head, heard, checkpoint_path(checkpoint.parent, "ear", (checkpoint.name, sounds), [])
    )
    share, thresholds = calibrate_ear(head, ear, held_out, manifest.thresholds)
    write_graph(
        out / AUDIO_FILE, ear, ear.hear_one, {"audio": heard.sounds[:2].cpu()}, {"audio": 0}
    )
    return manifest.model_copy(
        update={
            "inputs": (*manifest.inputs, "audio"),
            "audio": encoding,
            # Live utterances are timed with some margin.
            "short_audio": ShortAudio(longest_seconds=SHORT_SECONDS + 0.2, share=share),
            "thresholds": thresholds,
        }
    )


def _write_graphs(student: Learner, out: Path) -> None:
    reader, head, tokenizer = student.network.reader, student.network.head, student.packer.tokenizer
    tokenizer.save(str(out / TOKENIZER_FILE), pretty=False)
    tokens = torch.tensor([tokenizer.encode("I agree with that.").ids])
    write_graph(out / ENCODER_FILE, reader, reader.read_one, {"tokens": tokens}, {"tokens": 1})
    scene = {
        "vectors": torch.zeros(SLOTS, WIDTH),
        "features": torch.zeros(SLOTS, FEATURE_COUNT),
        "present": torch.ones(SLOTS, dtype=torch.bool),
        "candidates": torch.ones(SLOTS, dtype=torch.bool),
    }
    write_graph(out / HEAD_FILE, head, head.judge_one, scene)
