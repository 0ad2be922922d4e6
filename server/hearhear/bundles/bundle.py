"""A loaded bundle, as the meeting and the pipeline see it."""

from dataclasses import replace
from pathlib import Path

from hearhear import shipped
from hearhear.bundles.context import ContextModel
from hearhear.bundles.manifest import read_manifest
from hearhear.bundles.paper import PaperModel
from hearhear.meeting.judge import Judgement, Thresholds
from hearhear.meeting.timeline import Scene, Turn

SHIPPED_BUNDLE = "english"


class Bundle:
    """It holds no state of any meeting, so threads can share it."""

    def __init__(self, folder: Path) -> None:
        self.manifest = manifest = read_manifest(folder)
        self.languages = manifest.languages
        self.audio = manifest.audio
        self.video = manifest.video
        self.bare_words = manifest.bare_words
        runner = ContextModel if manifest.recipe == "context" else PaperModel
        self._model = runner(folder, manifest)
        # The paper's recipe only labels pairs. Finding them, and importance, are borrowed.
        self._lender = load_bundle() if manifest.recipe == "paper" else None

    def thresholds(self, language: str) -> Thresholds:
        own, lender = self.manifest.thresholds, self._lender_for(language)
        if lender is None:
            return own
        lent = lender.thresholds(language)
        return own.model_copy(
            update={"link": lent.link, "important": lent.important, "tags": lent.tags}
        )

    def judge(self, scene: Scene, language: str) -> Judgement:
        lender = self._lender_for(language)
        if lender is None:
            return self._model.judge(scene)
        # The two bundles need not pool audio alike, so the lender goes by words alone.
        found = lender.judge(replace(scene, target=replace(scene.target, audio=None)), language)
        rated = Judgement()
        if found.statement and not scene.hindsight:
            rated = self.judge_pair(scene, found.statement)
        return replace(rated, p_link=found.p_link, importance=found.importance, tags=found.tags)

    def judge_pair(self, scene: Scene, statement: Turn) -> Judgement:
        """The stance of the scene's target, given that it answers `statement`."""
        return self._model.judge_pair(scene, statement)

    def _lender_for(self, language: str) -> "Bundle | None":
        return self._lender if self._lender and language in self._lender.languages else None


def load_bundle(folder: Path | None = None) -> Bundle:
    """The bundle in `folder`, or the shipped one."""
    return Bundle(folder or shipped.folder("models") / SHIPPED_BUNDLE)
