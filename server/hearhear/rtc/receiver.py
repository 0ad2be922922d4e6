"""The server's end of one participant's WebRTC connection. It only receives."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress

from aiortc import RTCRtpCodecParameters, RTCRtpReceiver, RTCSessionDescription
from aiortc.jitterbuffer import JitterFrame
from aiortc.rtp import RtpPacket, is_rtcp
from aiortc.sdp import SessionDescription

from hearhear.errors import UserError
from hearhear.rtc import aiortc_hooks, redundancy
from hearhear.rtc.ice import MediaNetwork, peer_connection, without_candidates
from hearhear.rtc.liveness import Liveness
from hearhear.rtc.microphone import OPUS_CLOCK_RATE, Microphone
from hearhear.rtc.token_bucket import TokenBucket
from hearhear.rtc.webcam import Webcam
from hearhear.wording import N_

# Each packet costs the same however little it holds. This halves the browsers' usual number.
PACKET_MILLISECONDS = 40
OPUS_BITS_PER_SECOND = 32_000
MOST_PACKETS_PER_SECOND = 1000  # a page sends about 60
CONNECT_SECONDS = 20  # aiortc itself would wait for more candidates for ever

_BURST_SECONDS = 3
_MOST_SOURCES = 32  # a page has three or four
# No DTX: the noise between words is what speech and crosstalk are measured against.
_OPUS_WISHES = (
    f"maxplaybackrate=16000;maxaveragebitrate={OPUS_BITS_PER_SECOND};stereo=0;useinbandfec=1"
)


class Receiver:
    """Media goes to `microphone` and `webcam`, while there are any."""

    def __init__(self, clock: Callable[[], float], on_sound: Callable[[], None]) -> None:
        self._clock = clock
        self._on_sound = on_sound
        self._bucket = TokenBucket(MOST_PACKETS_PER_SECOND, _BURST_SECONDS)
        self._sources: set[bytes] = set()
        self._red: redundancy.Offered | None = None
        self._unpacker = redundancy.Unpacker()
        self._settled = asyncio.Event()
        self._peer = peer_connection()
        self._peer.on("connectionstatechange", self._note_state)
        self.microphone: Microphone | None = None
        self.webcam: Webcam | None = None
        self.has_camera = False
        self.liveness = Liveness(clock())
        self.over = asyncio.Event()
        self.reason = ""

    async def answer(self, offer: str, network: MediaNetwork, *, words_only: bool) -> str:
        try:
            await self._accept(offer)
            if words_only and self.has_camera:
                raise ValueError("this room is words only, and takes no camera")
            sdp = await network.describe(self._peer, await self._peer.createAnswer(), offer)
        # aiortc's parser meets bad input with assertions and lookup errors too.
        except Exception as error:
            await self.close()
            if isinstance(error, UserError):
                raise
            cause = str(error) or "it is not valid SDP"
            raise UserError(f"The WebRTC offer cannot be used: {cause}.") from error
        wishes = rf"\g<0>a=fmtp:\1 {_OPUS_WISHES}\r\na=ptime:{PACKET_MILLISECONDS}\r\n"
        sdp = self._red.prefer(sdp) if self._red else sdp
        return re.sub(r"a=rtpmap:(\d+) opus/.*\n", wishes, sdp)

    async def connect(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), CONNECT_SECONDS)
        if not self._settled.is_set():
            self.hang_up(
                N_("Their sound never reached the server. A firewall may be blocking UDP.")
            )
        return not self.over.is_set()

    def has_backlog(self) -> bool:
        return not self.over.is_set() and aiortc_hooks.has_unread(
            self._peer.getReceivers()[0].transport
        )

    async def close(self) -> None:
        await self._peer.close()

    def hang_up(self, reason: str = "") -> None:
        if not self.over.is_set():
            self.reason = reason
            self.over.set()
            self._settled.set()

    def hang_up_on_silence(self) -> None:
        seconds = int(self._clock() - self.liveness.last_datagram)
        self.hang_up(N_("Nothing came from them for {seconds} seconds.").format(seconds=seconds))

    async def _accept(self, offer: str) -> None:
        codecs = RTCRtpReceiver.getCapabilities("audio")
        assert codecs
        opus = [codec for codec in codecs.codecs if codec.name == "opus"]
        self._peer.addTransceiver("audio", "recvonly").setCodecPreferences(opus)
        # Counted before aiortc makes a transport for each.
        kinds = sorted(re.findall(r"^m=(\S*)", "\n".join(offer.splitlines()), re.MULTILINE))
        if kinds not in (["audio"], ["audio", "video"]):
            raise ValueError("it must send one microphone, and at most one camera")
        description = RTCSessionDescription(without_candidates(offer), "offer")
        # aiortc would be left with no transport, and could then not even close.
        parsed = SessionDescription.parse(description.sdp)
        mids = [media.rtp.muxId for media in parsed.media]
        if len(set(mids)) < len(mids) or any(set(each.items) - set(mids) for each in parsed.group):
            raise ValueError("its media ids are repeated, or its bundle names one that it lacks")
        await self._peer.setRemoteDescription(description)
        receivers = {each.track.kind: each for each in self._peer.getReceivers() if each.track}
        if "audio" not in receivers:
            raise ValueError("it must send a microphone, in Opus")
        aiortc_hooks.tap_packets(receivers["audio"], OPUS_CLOCK_RATE, self._hear)
        if red := redundancy.find_in(offer):
            self._red = red
            aiortc_hooks.admit_payload_type(receivers["audio"], red.payload_type)
        if camera := receivers.get("video"):
            self.has_camera = True
            aiortc_hooks.tap_frames(camera, self._watch)
        for transport in {each.transport for each in self._peer.getReceivers()}:
            aiortc_hooks.tap_datagrams(transport, self._admits)

    def _note_state(self) -> None:
        if self._peer.connectionState == "connected":
            self.liveness = Liveness(self._clock())
            self._settled.set()
        elif self._settled.is_set() and self.liveness.is_offline(self._clock()):
            # aioice gives up after 23 to 39 s of unanswered checks, and aiortc calls that "closed".
            self.hang_up_on_silence()
        elif self._peer.connectionState == "failed":
            self.hang_up(N_("The connection failed."))
        elif self._peer.connectionState == "closed":
            self.hang_up(N_("Their browser closed the connection."))

    def _admits(self, datagram: bytes) -> bool:
        self.liveness.note_datagram(self._clock())
        if not self._bucket.take():
            self.hang_up(f"They sent more than {MOST_PACKETS_PER_SECOND} packets a second.")
        if datagram >= b"\x80":  # RTP or RTCP (RFC 7983), for each source of which state is kept
            self._sources.add(datagram[4:8] if is_rtcp(datagram) else datagram[8:12])
            if len(self._sources) > _MOST_SOURCES:
                self.hang_up(f"They sent more than {_MOST_SOURCES} streams.")
        return not self.over.is_set()

    def _hear(self, packet: RtpPacket) -> None:
        if not self.microphone:
            return
        whole = packet.sequence_number, packet.timestamp, packet.payload
        is_red = self._red and packet.payload_type == self._red.payload_type
        self.liveness.note_sound(now := self._clock())
        for opus in self._unpacker.unpack(*whole) if is_red else [whole]:
            self.microphone.receive(*opus, now)
        self._on_sound()

    def _watch(self, codec: RTCRtpCodecParameters, frames: list[JitterFrame], lost: bool) -> bool:
        return bool(self.webcam and self.webcam.receive(codec, frames, lost, self._clock()))
