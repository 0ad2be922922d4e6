"""One meeting's way from timed frames to the facts for its log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, wait
from dataclasses import dataclass, replace

from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES
from hearhear.audio.endpointing import Clip
from hearhear.audio.listener import Listener
from hearhear.audio.microphones import Microphones
from hearhear.diarisation.diariser import Diariser, KnownSpeakers, Said
from hearhear.diarisation.names import NUMBERED_AFRESH, VoiceNames
from hearhear.estimates.estimator import Estimator
from hearhear.estimates.observations import Joined, Left
from hearhear.events import Health
from hearhear.meeting.log import Caption, Entry, Observed
from hearhear.meeting.speakers import names_in
from hearhear.pipeline.camera import Camera
from hearhear.pipeline.faults import Faults
from hearhear.pipeline.intensity import IntensityMeter
from hearhear.pipeline.mixed import MixedChannel
from hearhear.pipeline.models import Models
from hearhear.pipeline.pending import Finding, Pending, known
from hearhear.pipeline.predicting import ScheduledClassifier
from hearhear.pipeline.shedding import LoadShedding
from hearhear.pipeline.speech import SpeechWork
from hearhear.pipeline.workers import Jobs
from hearhear.signals import Picture, Samples


@dataclass(frozen=True, slots=True)
class Resume:
    """Where a meeting left off: its clock, its highest utterance number and its log."""

    time: float = 0
    utterances: int = 0
    earlier: Sequence[Entry] = ()


class Pipeline:
    """A source feeds it frames, `collect`s what the models have found, and has that `digest`ed.

    A live room takes the two halves of that apart, `report` and `estimate`, so that no caption
    waits for the bundle. Its pipeline never blocks outside `wait_until` and `estimate`, sends
    partial captions, sheds under load and outlives a failing model. Any other gives the same facts
    on every run.
    `on_ready` is called from a model's thread whenever there may be speech to collect.
    """

    def __init__(
        self,
        models: Models,
        *,
        live: bool,
        vocabulary: Sequence[str] = (),
        resume: Resume | None = None,
        on_ready: Callable[[], None] = lambda: None,
    ) -> None:
        resume = resume or Resume()
        self._models = models
        terms = " ".join(f"{term}." for term in vocabulary)
        self._vocabulary = models.recogniser.tokens(terms) if terms else []
        self._live = live
        self._jobs = Jobs(models.workers, live=live, on_speech=on_ready)
        self._shedding = LoadShedding(self._jobs)
        self._listener = Listener(resume.time, resume.utterances + 1)
        self._microphones = Microphones()
        self._inputs = () if models.words_only else models.bundle.manifest.inputs
        self._meter = IntensityMeter() if "intensity" in self._inputs else None
        self._scheduled = ScheduledClassifier(models, self._jobs, self._note_fault)
        self._estimator = Estimator(self._scheduled if live else models.bundle, models.language)
        self._estimator.restore(resume.earlier)
        self._estimated: list[Observed] = []
        self._open: dict[str, SpeechWork] = {}  # by id
        self._latest: dict[str, SpeechWork] = {}  # each person's latest utterance
        self._last_speaker: str | None = None
        self._cameras: dict[str, Camera] = {}
        self._mixed: dict[str, MixedChannel] = {}
        earlier = [entry.fact for entry in resume.earlier]
        self.voice_names = VoiceNames(names_in(earlier))
        self._heard_before = {fact.channel for fact in earlier if isinstance(fact, Caption)}
        self._pending: list[Pending] = []
        self._faults = Faults(live=live)
        self.is_losing_sound = False
        self.viewers: frozenset[str | None] = frozenset([None])
        """Whose partial captions are looked at. None stands for everyone."""

    @property
    def time(self) -> float:
        """The watermark: all audio before it has been heard."""
        return self._listener.time

    @property
    def spare_seconds(self) -> float:
        """So much sound can be held back and heard in one burst, and no caption come later."""
        return self._listener.spare_seconds

    def join(self, speaker: str, *, mixed: bool = False) -> None:
        """In a `mixed` recording, a faint voice is no neighbour's, and is wanted too."""
        self._listener.add(speaker, mixed=mixed)
        self._cameras[speaker] = Camera(speaker, self._jobs, speeds="head speed" in self._inputs)
        self._pending.append(known(Joined(speaker), speaker=speaker))

    def join_mixed(
        self, name: str, said: list[Said] | None = None, *, is_gated: bool = False
    ) -> None:
        """A channel that people share. Unless told who `said` what, it tells them apart itself.

        Their voices are remembered until the pipeline ends, in case the channel comes back. One
        that `is_gated`, as a call is, sends digital silence while nobody speaks.
        """
        self._listener.add(name, mixed=True)
        self._microphones.gated |= {name} if is_gated else set()
        if name not in self._mixed:
            speakers: Diariser | KnownSpeakers = KnownSpeakers(said or [])
            if said is None and self._models.voices:
                speakers = Diariser(self._models.voices, self.voice_names.for_channel())
                if name in self._heard_before:
                    self.tell(NUMBERED_AFRESH)
            self._mixed[name] = MixedChannel(name, speakers, self._jobs, self._recognise)

    def rehearse(self, bursts: Iterable[Sequence[Mapping[str, Samples]]]) -> None:
        """Given a recording's frames before they are heard. It takes as many as it needs."""
        self._listener.rehearse(bursts)

    def leave(self, speaker: str) -> None:
        if speaker in self._cameras:
            self._let_go(speaker)
            self._pending.append(known(Left(speaker), speaker=speaker))
        else:
            self._follow(self._listener.remove(speaker))
        self.tell(*self._microphones.forget(speaker))

    def hear(self, *burst: Mapping[str, Samples]) -> None:
        """Advance by 20 ms for each frame. Whoever is left out of one was silent."""
        heard = self._listener.hear_each(burst)
        for audio in burst:
            if self._meter and (levels := self._meter.hear(self.time, audio)):
                self.tell(*levels)
            for name, channel in self._mixed.items():
                channel.audio.add(audio.get(name))
            self._follow(next(heard))
            if self.is_losing_sound:  # a voice missing from its own microphone looks like crosstalk
                self._listener.forget_shared_voices()
        self._pending += filter(None, (each.advance(self.time) for each in self._cameras.values()))
        news = self._microphones.crossed(self._listener.hearing_each_other)
        news += self._shedding.news(self.time) + self._faults.news(self.time)
        if self._live:  # recorders write digital silence between turns, so in a file it is no fault
            news += self._microphones.check(self.time, burst[-1])
        if news:
            self.tell(*news)

    def see(self, speaker: str, time: float, picture: Picture) -> None:
        is_seen = speaker in self._cameras and not self._models.words_only
        if is_seen and self._shedding.allows("video frames"):
            self._cameras[speaker].see(time, picture)

    def tell(self, *findings: Finding) -> None:
        """Add what needs no model, in its turn."""
        self._pending.append(known(*findings))

    def stop(self) -> None:
        """No more frames will come: close what people were saying."""
        for channel in self._mixed.values():
            for _ in range(LOOKAHEAD_FRAMES):
                channel.audio.add(None)
        self._follow(self._listener.flush())
        for speaker in list(self._cameras):
            self._let_go(speaker)
        for name in filter(self._listener.__contains__, self._mixed):
            self._follow(self._listener.remove(name))

    def wait_until(self, *, at_most_pending: int) -> None:
        overdue = self._pending[: max(len(self._pending) - at_most_pending, 0)]
        jobs = [job for pending in overdue for job in pending.jobs]
        while jobs and wait(jobs, timeout=1).not_done:
            self._models.workers.abandon_hung()

    def collect(self) -> list[Finding]:
        """What is ready, in the order in which it was asked for: live, for each speaker."""
        findings: list[Finding] = []
        waiting, blocked = [], set()
        for pending in self._pending:
            lane = pending.speaker if self._live else None
            if lane not in blocked and pending.done:
                findings += self._resolve(pending)
            else:
                waiting.append(pending)
                if not (self._live and pending.optional):
                    blocked.add(lane)
        self._pending = waiting
        if waiting and self._live:
            self._models.workers.abandon_hung()
        return findings

    def digest(self, findings: Iterable[Finding]) -> list[Observed]:
        return [fact for each in findings for fact in self.report([each]) + self.estimate([each])]

    def report(self, findings: Iterable[Finding]) -> list[Observed]:
        """Captions, and all else that needs no bundle."""
        facts: list[Observed] = []
        for finding in findings:
            facts += [finding] if isinstance(finding, Health) else self._estimator.report(finding)
        return facts

    def estimate(self, findings: Iterable[Finding]) -> list[Observed]:
        """Waits for the bundle, so a live room calls it off the event loop, from one thread."""
        self._scheduled.begin_batch()
        for finding in findings:
            try:
                facts = [] if isinstance(finding, Health) else self._estimator.estimate(finding)
                self._estimated += facts
            except Exception as error:
                self._note_fault(error)
        facts, self._estimated = self._estimated, []
        return facts

    def finish(self) -> list[Observed]:
        """After `stop`: wait for the models, and make final whatever is still provisional."""
        facts = []
        while self._pending:  # a mixed channel's results lead to more work
            self.wait_until(at_most_pending=0)
            facts += self.digest(self.collect())
        self._scheduled.begin_batch()
        return facts + self._estimator.finish() + self._estimated

    def _note_fault(self, error: Exception) -> None:
        self._estimated += self._faults.report(error)

    def _let_go(self, speaker: str) -> None:
        self._follow(self._listener.remove(speaker))
        self._latest.pop(speaker, None)
        self._pending += filter(None, [self._cameras.pop(speaker).switch_off()])

    def _follow(self, clips: Iterable[Clip]) -> None:
        for clip in clips:
            if clip.speaker in self._mixed:
                self._pending += self._mixed[clip.speaker].follow(clip, self.time)
            else:
                self._recognise([clip])

    def _recognise(self, clips: Iterable[Clip]) -> None:
        for clip in clips:
            speaker = clip.channel or clip.speaker
            if clip.stage == "opened":
                self._open[clip.id] = self._latest[speaker] = SpeechWork(
                    self._models,
                    self._jobs,
                    self._shedding,
                    self._latest.get(speaker),
                    self._vocabulary,
                    takes_turn=self._last_speaker != clip.speaker,
                )
            self._last_speaker = clip.speaker
            camera = self._cameras.get(speaker)  # the unknown speaker has none
            picture = camera.picture if camera else None
            is_watched = bool(self.viewers & {None, speaker})
            asked = self._open[clip.id].advance(clip, picture, is_watched=is_watched)
            self._pending += (replace(pending, speaker=speaker) for pending in asked)
            if clip.stage in ("closed", "withdrawn"):
                del self._open[clip.id]

    def _resolve(self, pending: Pending) -> list[Finding]:
        try:
            return list(pending.findings())
        except CancelledError:
            return []
        except Exception as error:
            return [*pending.instead, *self._faults.report(error)]
