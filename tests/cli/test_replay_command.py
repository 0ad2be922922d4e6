import json
import os
import subprocess
import sys

import pytest

from benchmarks import scoring
from hearhear.cli import checkup
from hearhear.cli.replay import replay as replay_command
from hearhear.pipeline import Models
from hearhear.sources.replay import replay
from tests.scenes import (
    AGREEMENT,
    SHARED,
    latest,
    needs_shared,
    scene,
    words_by_speaker,
    write_folder,
)


def hearhear(*arguments, **env):
    command = [sys.executable, "-m", "hearhear", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | env)


def assert_refused(run, *mentions):
    message = run.stderr.strip().splitlines()[-1]
    assert (run.returncode, run.stdout) == (1, "")
    assert "Traceback" not in run.stderr
    assert all(str(mention) in message for mention in mentions), message


@pytest.fixture
def meeting(tmp_path, models):
    return write_folder(tmp_path / "meeting", scene(*AGREEMENT))


def test_stdout_holds_only_json_lines_and_torch_is_never_imported(meeting):
    run = hearhear("replay", meeting, "--events", "-", PYTHONPROFILEIMPORTTIME="1")
    events = [json.loads(line) for line in run.stdout.splitlines()]
    assert latest(events, "stance")[0]["label"] == "support"
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "sklearn"}


def test_the_summary_shows_marks_and_leaves_names_as_text(meeting):
    (meeting / "Ben.wav").rename(meeting / "[red]Ben.wav")
    assert "[red]Ben supports (estimated)" in hearhear("replay", meeting, "--appendix").stdout


def test_an_unreadable_file_is_named_and_earlier_events_are_kept(meeting, tmp_path):
    (meeting / "Cleo.wav").write_text("not audio")
    (earlier := tmp_path / "events.jsonl").write_text("kept")
    run = hearhear("replay", meeting, "--events", earlier)
    assert_refused(run, meeting / "Cleo.wav", "replace or remove")
    assert earlier.read_text() == "kept"


def test_events_are_never_written_over_a_recording(meeting):
    before = (meeting / "Ana.wav").read_bytes()
    assert_refused(hearhear("replay", meeting, "--events", meeting / "Ana.wav"), "Ana.wav")
    assert (meeting / "Ana.wav").read_bytes() == before


def test_an_install_without_the_voice_encoder_says_how_to_add_it(meeting, monkeypatch, capsys):
    advice = "pip install --no-deps resemblyzer"
    assert advice not in checkup.models(None, "en", None, "cpu")

    monkeypatch.setattr("hearhear.pipeline.models.is_installed", lambda: False)
    assert advice in checkup.models(None, "en", None, "cpu")
    replay_command(meeting / "Ben.wav")
    assert advice in capsys.readouterr().err


def test_an_empty_or_missing_folder_is_named(tmp_path):
    assert_refused(hearhear("replay", tmp_path), tmp_path, "one file for each person")
    assert_refused(hearhear("replay", tmp_path / "gone"), tmp_path / "gone", "No such file")


def test_a_missing_model_with_no_network_is_named(meeting, tmp_path):
    run = hearhear(
        "replay", meeting,
        HEARHEAR_CACHE=str(tmp_path / "cache"), HF_HUB_CACHE=str(tmp_path / "hub"),
        HF_ENDPOINT="http://127.0.0.1:9", HF_HUB_OFFLINE="0",
    )  # fmt: skip
    assert_refused(run, "openai/whisper-base.en", "connect to the internet")


def scored(folders, models):
    runs = {folder: [e.model_dump() for e in replay(folder, models)] for folder in folders}
    return scoring.error_rate([(f, scoring.finals(events)) for f, events in runs.items()]), runs


@needs_shared
def test_real_headsets_give_each_person_their_own_words(models):
    folder = SHARED / "headsets" / "ES2004a"
    error_rate, runs = scored([folder], models)
    assert error_rate <= 0.2
    assert len(scoring.words_by_speaker(scoring.finals(runs[folder]))["C"]) <= 4
    assert "support" in [stance["label"] for stance in latest(runs[folder], "stance")]
    assert any(importance["important"] for importance in latest(runs[folder], "importance"))


@needs_shared
def test_real_calls_are_transcribed_well(models):
    error_rate, _ = scored([path for path in (SHARED / "calls").iterdir() if path.is_dir()], models)
    assert error_rate <= 0.15


def test_minutes_exports_and_highlights_come_from_one_run(meeting, tmp_path):
    html, table, sound = (tmp_path / name for name in ("a.HTML", "a.csv", "a.m4a"))
    run = hearhear(
        "replay", meeting, "--report", html, "--report", table, "--highlights", sound, "--appendix"
    )
    assert run.returncode == 0, run.stderr
    assert "Ben supports" in html.read_text("utf-8")
    assert ",support,estimated," in table.read_text("utf-8")
    assert "good idea" in " ".join(words_by_speaker(replay(sound, Models.load())).values())


def test_a_report_never_replaces_the_transcript_that_it_is_made_from(tmp_path):
    (path := tmp_path / "m.vtt").write_text(text := "WEBVTT\n\n00:01.000 --> 00:02.000\nA: Hi.\n")
    assert_refused(hearhear("replay", path, "--report", path), path, "part of the recording")
    assert_refused(hearhear("replay", path, "--report", tmp_path / "m.pdf"), "m.pdf", ".html")
    assert_refused(hearhear("replay", path, "--highlights", tmp_path / "m.mp4"), "no sound")
    assert path.read_text() == text
