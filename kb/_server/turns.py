"""Sharing a server among its requests, so that no one kind of them holds up the others."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

# With one, a slow page would hold up every other of its route. Datasette has three threads.
_PER_ROUTE = 2
# In seconds, where Python's own is 5 ms. SQLite gives up the interpreter at every row, and a
# search that reads 200 rows waits this long 200 times while another thread is busy.
_SWITCH_INTERVAL = 0.0001
# With Python's own, a large page sets off full collections, which stop every thread for 0.2 s.
# These make them rare, and keep the younger generations small enough to collect in 20 ms.
_GC_THRESHOLDS = 10_000, 3, 100

# Each lasts only while a request holds it or waits for it.
_waiting: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()


def keep_pauses_short() -> None:
    """For the whole process. Neither setting slows a request that has the server to itself."""
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_INTERVAL))
    gc.set_threshold(*_GC_THRESHOLDS)


@asynccontextmanager
async def turn(route: Hashable, address: str) -> AsyncIterator[None]:
    """Requests for one address go one by one, which leaves its route's other place free."""
    async with _places((route, address), 1), _places(route, _PER_ROUTE):
        yield


def _places(key: Hashable, number: int) -> asyncio.Semaphore:
    return _waiting.setdefault((asyncio.get_running_loop(), key), asyncio.Semaphore(number))


async def in_turns(app: Callable[..., Any], scope: Any, receive: Any, send: Any) -> None:
    """For Datasette's own pages. A turn ends at each `send`, so a slow client keeps none."""
    address = f"{scope['path']}?{scope['query_string']!r}"
    async with AsyncExitStack() as held:

        async def sent(message: Any) -> None:
            await held.aclose()
            await send(message)
            if message.get("more_body"):
                await held.enter_async_context(turn(app, address))

        await held.enter_async_context(turn(app, address))
        await app(scope, receive, sent)
