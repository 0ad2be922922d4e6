"""Gives freed memory back to the system, which glibc does not do of itself."""

import asyncio
import ctypes
import platform

_SECONDS = 5


async def trim_for_ever() -> None:
    """Each thread's heap would otherwise stay at its peak: 200 MB more after 40 short meetings."""
    if platform.libc_ver()[0] == "glibc":
        trim = ctypes.CDLL(None).malloc_trim
        while True:
            await asyncio.sleep(_SECONDS)
            await asyncio.to_thread(trim, 0)
