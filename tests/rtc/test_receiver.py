"""Why a connection ended, as the facilitator is told."""

import asyncio
from types import SimpleNamespace

import pytest
from aiortc import AudioStreamTrack, RTCSessionDescription

from hearhear.rtc.ice import MediaNetwork, peer_connection
from hearhear.rtc.receiver import Receiver
from tests.web.links import Link


@pytest.fixture
async def call(monkeypatch):
    """A browser that is connected through a link. The receiver's clock is `now`."""
    monkeypatch.setattr("aioice.ice.CONSENT_INTERVAL", 0.05)
    call = SimpleNamespace(now=0, link=Link(), browser=peer_connection())
    call.receiver = Receiver(lambda: call.now, lambda: None)
    call.browser.addTransceiver(AudioStreamTrack(), "sendonly")
    offer = await MediaNetwork().describe(call.browser, await call.browser.createOffer())
    answer = await call.link.reroute(
        await call.receiver.answer(offer, MediaNetwork(), words_only=True)
    )
    await call.browser.setRemoteDescription(RTCSessionDescription(answer, "answer"))
    assert await call.receiver.connect()
    while call.browser.connectionState != "connected":  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    yield call
    for each in call.browser, call.receiver, call.link:
        await each.close()


async def test_someone_whose_consent_runs_out_has_vanished_and_has_closed_nothing(
    call, monkeypatch
):
    await call.link.close()
    while call.receiver.has_backlog():  # noqa: ASYNC110
        await asyncio.sleep(0)
    call.now = 25
    monkeypatch.setattr("aioice.ice.CONSENT_FAILURES", 1)
    await call.receiver.over.wait()
    assert call.receiver.reason == "Nothing came from them for 25 seconds."


async def test_someone_who_hangs_up_after_a_long_silence_has_closed_the_connection(call):
    call.now = 25
    await call.browser.close()
    await call.receiver.over.wait()
    assert call.receiver.reason == "Their browser closed the connection."
