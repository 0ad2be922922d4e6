"""A UDP relay on loopback, which loses and delays what a guest sends."""

import asyncio
import re

from aiortc.rtp import is_rtcp


class Link(asyncio.DatagramProtocol):
    """`sound` gives each RTP packet's delay, or None to lose it. While `is_down`, all is lost."""

    def __init__(self, sound=lambda: 0, is_down=lambda: False):
        self._sound, self._is_down = sound, is_down
        self._guest = self._server = self._transport = None

    async def reroute(self, answer):
        """Gives the server's answer, with this link in the server's place."""
        (port,) = set(re.findall(r"127\.0\.0\.1 (\d+) typ host", answer))
        self._server = "127.0.0.1", int(port)
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_datagram_endpoint(lambda: self, ("127.0.0.1", 0))
        own = self._transport.get_extra_info("sockname")[1]
        return answer.replace(f" {port} typ host", f" {own} typ host")

    async def close(self):
        self._transport.close()

    def datagram_received(self, data, sender):
        if self._is_down():
            return
        if sender == self._server:
            self._transport.sendto(data, self._guest)
            return
        self._guest = sender
        delay = self._sound() if 127 < data[0] < 192 and not is_rtcp(data) else 0
        if delay is not None:
            asyncio.get_running_loop().call_later(delay, self.forward, data)

    def forward(self, data):
        if not self._transport.is_closing():
            self._transport.sendto(data, self._server)
