"""A loaded bundle, as the meeting and the pipeline see it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from hearhear import shipped
from hearhear.bundles.context import ContextModel
from hearhear.bundles.manifest import Manifest, read_manifest
from hearhear.bundles.nonverbal import NonverbalModel
from hearhear.bundles.paper import PaperModel
from hearhear.estimates.classifier import Indicator, Prediction, Thresholds, primary_language
from hearhear.estimates.timeline import ContextWindow, Turn

SHIPPED_BUNDLES = "english", "multilingual"
NONVERBAL_BUNDLE = "nonverbal"

_Runner = ContextModel | PaperModel | NonverbalModel
_RUNNERS: dict[str, Callable[[Path, Manifest], _Runner]] = {
    "context": ContextModel,
    "paper": PaperModel,
    "forest": NonverbalModel,
    "timing": NonverbalModel,
}


class Bundle:
    """What it lacks in a language is borrowed from the first shipped bundle that has it there.

    It holds no state of any meeting, so threads can share it.
    """

    def __init__(self, folder: Path) -> None:
        self.manifest = manifest = read_manifest(folder)
        self.languages = manifest.languages
        self.audio = manifest.audio
        self.video = manifest.video
        self._model = _RUNNERS[manifest.recipe](folder, manifest)

    def backchannels(self, language: str) -> tuple[str, ...]:
        return (self._labeller(language) or self).manifest.bare_words

    def indicators(self, language: str) -> tuple[Indicator, ...]:
        language = primary_language(language)
        stance: tuple[Indicator, ...] = ("stance",) if self._labeller(language) else ()
        is_nonverbal = self._scorer(language).manifest.nonverbal
        return *stance, "nonverbal importance" if is_nonverbal else "importance"

    def analyses(self, language: str) -> bool:
        """Whether it reads that language's words, so that finding nothing means something."""
        return "stance" in self.indicators(language)

    def thresholds(self, language: str) -> Thresholds:
        labeller, scorer = self._labeller(language), self._scorer(language).manifest.thresholds
        update = scorer.model_dump(include={"important", "key_moment", "tags", "topic"})
        if labeller is None:
            return Thresholds().model_copy(update=update)
        linker = self._linker(language) or labeller
        own = labeller.manifest.thresholds
        if labeller is not self:  # a borrowed model gets no audio, so gives no early stance
            update |= {"early_support": None, "early_oppose": None}
        return own.model_copy(update={**update, "link": linker.manifest.thresholds.link})

    def predict(self, window: ContextWindow, language: str) -> Prediction:
        opinion = cache(lambda bundle: bundle._model.predict(self._as_seen_by(bundle, window)))
        labeller, linker = self._labeller(language), self._linker(language)
        stance = Prediction()
        if labeller and not window.hindsight:
            stance = opinion(linker or labeller)
            if linker and linker is not labeller and stance.statement:
                stance = replace(self.predict_pair(window, stance.statement), p_link=stance.p_link)
        worth: Prediction = opinion(self._scorer(language))
        return replace(
            worth,
            statement=stance.statement,
            p_support=stance.p_support,
            p_oppose=stance.p_oppose,
            evidence=stance.evidence,
            p_link=stance.p_link,
        )

    def warm_up(self, language: str) -> None:
        """Fetches and loads the text encoder, if this language needs one."""
        if reader := self._linker(primary_language(language)):
            reader._model.predict(ContextWindow([], Turn("", "", 0, 1, text="Hello."), []))

    def predict_pair(self, window: ContextWindow, statement: Turn) -> Prediction:
        """The stance of the window's target, given that it answers `statement`."""
        return self._model.predict_pair(window, statement)

    def _as_seen_by(self, bundle: "Bundle", window: ContextWindow) -> ContextWindow:
        """A borrowed model gets no audio, since two bundles may pool it differently."""
        if bundle is self or window.target.audio is None:
            return window
        return replace(window, target=replace(window.target, audio=None))

    def _labeller(self, language: str) -> "Bundle | None":
        return self._first(language, lambda manifest: bool(manifest.labels))

    def _linker(self, language: str) -> "Bundle | None":
        """The paper's recipe only labels pairs, so finding them is borrowed too."""
        return self._first(language, lambda manifest: manifest.recipe == "context")

    def _scorer(self, language: str) -> "Bundle":
        scorer = self._first(language, lambda manifest: manifest.thresholds.important is not None)
        return scorer or _shipped(NONVERBAL_BUNDLE)

    def _first(self, language: str, is_able: Callable[[Manifest], bool]) -> "Bundle | None":
        if self.manifest.knows(language) and is_able(self.manifest):
            return self
        for name in SHIPPED_BUNDLES:
            if (manifest := _shipped_manifest(name)).knows(language) and is_able(manifest):
                return _shipped(name)
        return None


@cache
def _shipped(name: str) -> Bundle:
    return Bundle(shipped.folder("models") / name)


@cache
def _shipped_manifest(name: str) -> Manifest:
    return read_manifest(shipped.folder("models") / name)


def load_bundle(folder: Path | None = None) -> Bundle:
    """The bundle in `folder`, or the shipped one."""
    return Bundle(folder or shipped.folder("models") / SHIPPED_BUNDLES[0])
