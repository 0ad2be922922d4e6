"""Spoken stances, from the first sound of a response until its statement is complete."""

from collections.abc import Callable

from hearhear.estimates.backchannel import is_backchannel
from hearhear.estimates.classifier import FAILED, Prediction, Thresholds
from hearhear.estimates.timeline import ContextWindow, Timeline, Turn
from hearhear.events import Label, Stance


class Stances:
    def __init__(
        self,
        timeline: Timeline,
        predict: Callable[[ContextWindow], Prediction],
        thresholds: Thresholds,
        backchannels: tuple[str, ...],
    ) -> None:
        self._timeline = timeline
        self._predict = predict
        self._thresholds = thresholds
        self._provisional: dict[str, Stance] = {}
        self._waiting: dict[str, Turn] = {}  # for words that began before theirs
        self._backchannels = backchannels

    def heard(self, turn: Turn) -> list[Stance]:
        """A short utterance has paused, and only its sound is known."""
        if self._thresholds.early_support is None and self._thresholds.early_oppose is None:
            return []
        prediction = self._predict(self._timeline.window(turn))
        if not self._thresholds.is_sure_early(prediction.p_support, prediction.p_oppose):
            return []
        return self._announce(turn, prediction, final=False)

    def closed(self, window: ContextWindow, prediction: Prediction) -> list[Stance]:
        turn, is_complete = window.target, _is_complete(window)
        self._waiting.pop(turn.id, None)
        if not is_complete:
            self._waiting[turn.id] = turn
        chances = prediction.p_support, prediction.p_oppose, prediction.p_link
        if turn.id in self._provisional or self._thresholds.is_response(*chances):
            return self._announce(turn, prediction, final=is_complete)
        return []

    def settle(self) -> list[Stance]:
        """Makes final the stances that no longer wait for anything."""
        settled = []
        for turn in [self._timeline[id] for id in self._provisional | self._waiting]:
            if turn.final and not turn.text:
                self._waiting.pop(turn.id, None)
                settled += self._announce(turn, Prediction(), final=True)
            elif turn.final and _is_complete(window := self._timeline.window(turn)):
                settled += self.closed(window, self._predict(window))
        return settled

    def _announce(self, turn: Turn, prediction: Prediction, *, final: bool) -> list[Stance]:
        earlier = self._provisional.pop(turn.id, None)
        if prediction is FAILED and earlier:
            return [earlier.model_copy(update={"final": True})]
        if prediction.statement is None:
            return [earlier.voided()] if earlier else []
        label = self._thresholds.label(prediction.p_support, prediction.p_oppose)
        spoken = {
            "final": final,
            "firm": self._thresholds.is_firm(label, max(prediction.p_support, prediction.p_oppose)),
            "backchannel": label != "oppose" and is_backchannel(turn.text, self._backchannels),
        }
        stance = stance_of(turn, prediction, label).model_copy(update=spoken)
        if not final:
            self._provisional[turn.id] = stance
        return [stance]


def stance_of(turn: Turn, prediction: Prediction, label: Label) -> Stance:
    assert prediction.statement
    return Stance(
        id=turn.id,
        speaker=turn.speaker,
        statement=prediction.statement.id,
        response=turn.id,
        label=label,
        p_support=prediction.p_support,
        p_oppose=prediction.p_oppose,
        evidence=prediction.evidence,
        final=True,
    )


def _is_complete(window: ContextWindow) -> bool:
    return all(turn.final for turn in window.candidates)
