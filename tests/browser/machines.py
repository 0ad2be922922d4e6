"""Network namespaces that stand in for other computers. They can reach only each other."""

import ctypes
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.browser.browsers import CHROMIUM

_NEW_NETWORK = 0x40000000
_OWN = "/proc/thread-self/ns/net"


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not on PATH: {', '.join(missing)}")


class Machine:
    def __init__(self):
        self._libc = ctypes.CDLL(None)
        with self._returning():
            if self._libc.unshare(_NEW_NETWORK):
                pytest.skip("making a network namespace needs root")
            self._namespace = os.open(_OWN, os.O_RDONLY)
        self.path = f"/proc/{os.getpid()}/fd/{self._namespace}"
        self.ip("link set lo up")

    @contextmanager
    def entered(self):
        """This thread, and what it starts meanwhile, are on this machine."""
        with self._returning():
            assert self._libc.setns(self._namespace, _NEW_NETWORK) == 0
            yield

    def ip(self, *commands):
        with self.entered():
            subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def forward(self):
        with self.entered():
            Path("/proc/sys/net/ipv4/ip_forward").write_text("1")

    def wire(self, other, subnet):
        """This end is 10.77.`subnet`.1, and is the gateway of the other, which is .2."""
        self.ip(f"link add to{subnet} type veth peer name eth0 netns {other.path}")
        self.ip(f"addr add 10.77.{subnet}.1/24 dev to{subnet}", f"link set to{subnet} up")
        other.ip(f"addr add 10.77.{subnet}.2/24 dev eth0", "link set eth0 up")
        other.ip(f"route add default via 10.77.{subnet}.1")

    def chromium(self, folder):
        """A program that starts it on this machine."""
        program = folder / f"chromium-{self._namespace}"
        program.write_text(f'#!/bin/sh\nexec nsenter --net={self.path} {CHROMIUM} "$@"\n')
        program.chmod(0o700)
        return program

    def close(self):
        os.close(self._namespace)

    @contextmanager
    def _returning(self):
        home = os.open(_OWN, os.O_RDONLY)
        try:
            yield
        finally:
            self._libc.setns(home, _NEW_NETWORK)
            os.close(home)
