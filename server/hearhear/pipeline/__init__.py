"""Carries timed frames through the models and the meeting, for live rooms and replays alike."""

from hearhear.pipeline.models import Models
from hearhear.pipeline.pipeline import Pipeline, Resume

__all__ = ["Models", "Pipeline", "Resume"]
