"""Participants who speak when a test tells them to, over real WebRTC."""

import asyncio
import threading
import time
from collections import deque
from contextlib import contextmanager
from fractions import Fraction

import av
import numpy as np
from aiortc import MediaStreamTrack, RTCSessionDescription, VideoStreamTrack

from hearhear.audio.vad import FRAME_SAMPLES
from hearhear.rtc.ice import MediaNetwork, peer_connection
from hearhear.signals import SAMPLE_RATE
from tests.scenes import gain, line
from tests.web.servers import eventually


class Microphone(MediaStreamTrack):
    kind = "audio"

    def __init__(self):
        super().__init__()
        self.waiting = deque()
        self.hiss = gain(-66)
        self._random, self._sent, self._began = np.random.default_rng(0), 0, None

    async def recv(self):
        self._began = self._began or time.monotonic()
        self._sent += FRAME_SAMPLES
        await asyncio.sleep(self._began + self._sent / SAMPLE_RATE - time.monotonic())
        samples = self.hiss * self._random.standard_normal(FRAME_SAMPLES)
        if self.waiting:
            samples += self.waiting.popleft()
        pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(pcm[None], format="s16", layout="mono")
        frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
        frame.pts = self._sent
        return frame


class Guest:
    def __init__(self, run, room, name, token, kind):
        self.run, self.room, self.name, self.token, self.kind = run, room, name, token, kind
        self.peers, self.lines = [], 0

    def offer(self, camera=False, tracks=(), edit=str):
        """`edit` changes the SDP on its way."""

        async def describe():
            self.peers.append(peer := peer_connection())
            self.microphone = Microphone()
            for track in tracks or [self.microphone, VideoStreamTrack()][: 1 + camera]:
                peer.addTransceiver(track, "sendonly")
            return await MediaNetwork().describe(peer, await peer.createOffer())

        offer = {"sdp": edit(self.run(describe()))}
        return self.room.client.request("PUT", f"{self.room.path}/media", self.token, offer)

    def connect(self, camera=False, link=None, **offer):
        sdp = self.offer(camera, **offer).raise_for_status().json()["sdp"]
        answer = RTCSessionDescription(self.run(link.reroute(sdp)) if link else sdp, "answer")
        self.run(self.peers[-1].setRemoteDescription(answer))
        eventually(lambda: self.peers[-1].connectionState == "connected")
        self.room.wait_for("seat", id=self.name, connection="connected")
        if self.kind == "person":  # this follows the seat's event, and commands depend on it
            self.room.wait_for("participant", id=self.name, present=True)
        return self

    def queue(self, name, pause=0.5):
        quiet = np.zeros(round(pause * SAMPLE_RATE))
        samples = np.concatenate([quiet, line(name), quiet, quiet])
        whole = len(samples) - len(samples) % FRAME_SAMPLES
        self.microphone.waiting.extend(samples[:whole].reshape(-1, FRAME_SAMPLES))
        self.lines += 1

    def play(self, name):
        """Returns once it has been sent, with a second of quiet after it."""
        self.queue(name)
        eventually(lambda: not self.microphone.waiting)

    def say(self, name, word):
        """Gives the final utterance that holds `word`."""
        self.play(name)
        return self.room.wait_for(
            "utterance", speaker=self.name, final=True, text=lambda text: word in text
        )

    def start(self, playhead):
        async def start():
            playhead.start()

        self.run(start())

    def hang_up(self):
        for peer in self.peers:
            self.run(peer.close())


@contextmanager
def guests():
    """Gives a function that seats one. They are not connected yet."""
    loop, seated = asyncio.new_event_loop(), []
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def run(work):
        return asyncio.run_coroutine_threadsafe(work, loop).result()

    def seat(room, name, kind="person", **consent):
        seated.append(Guest(run, room, name, room.seat(name, kind=kind, **consent), kind))
        return seated[-1]

    try:
        yield seat
    finally:
        for guest in seated:
            guest.hang_up()
        run(asyncio.sleep(0.05))
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
