"""Keeps the recogniser's inventions out of the transcript."""

import re

from hearhear.models.whisper import Reading

# Whisper puts words to breath and to distant talk, and no one sign gives that away. Three do
# together: unlikely words, its own guess of no speech, and a level far under the person's usual.
_MOST_DOUBT = 1.15
_SOFT_SPEECH_DB = 10
_DB_PER_DOUBT = 20
_LOOP = re.compile(r"(\b.{2,80}?)\1{2,}.*$")


def caption(reading: Reading, under_usual_db: float) -> str:
    """The words, or nothing if they are probably made up."""
    faintness = max(under_usual_db - _SOFT_SPEECH_DB, 0) / _DB_PER_DOUBT
    doubt = reading.p_no_speech - reading.mean_log_probability + faintness
    if doubt > _MOST_DOUBT or not any(map(str.isalnum, reading.text)):
        return ""
    return reading.text if reading.finished else _LOOP.sub(r"\1", reading.text).rstrip(" ,-")
