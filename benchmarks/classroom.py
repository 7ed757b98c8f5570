"""A hundred clients on Streamlit's own websocket, beside one."""

import asyncio
import random
import re
import time
from collections.abc import Iterator
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import servers
from benchmarks.compare import resident_peak, row, sentence

_CLIENTS, _PERIOD, _SENTENCES = 100, 20.0, 1
_LINK = urlencode({"text": "The plot is not, by any measure, boring."})


def rows() -> Iterator[str]:
    with servers.app("--classroom") as server:
        url = server.url.replace("http", "ws") + "/_stcore/stream"
        asyncio.run(_client(url, 0, period=0, sentences=3))  # loads the model
        alone = asyncio.run(_client(url, 1, period=0.2, sentences=30))
        together = asyncio.run(_class(url))
        peak = resident_peak(server.pid)
    work = f"{_CLIENTS} students, 95th percentile"
    yield row(work, "one student", (together, alone), peak, at_most=4, percentile=95)


async def _class(url: str) -> list[float]:
    clients = (_client(url, 2 + number, _PERIOD, _SENTENCES) for number in range(_CLIENTS))
    return [seconds for times in await asyncio.gather(*clients) for seconds in times]


async def _client(url: str, number: int, period: float, sentences: int) -> list[float]:
    """Opens the link at a random moment of the first period, then sends a sentence each period."""
    chance = random.Random(number)
    await asyncio.sleep(period * chance.random())
    async with connect(url, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:  # type: ignore[list-item]
        request = BackMsg(rerun_script=ClientState(query_string=_LINK))
        seconds, box, _ = await _run(socket, request)
        times, state = [seconds], request.rerun_script.widget_states.widgets.add(id=box)
        for turn in range(sentences):
            await asyncio.sleep(period - seconds)
            mark = f"guest{number}x{turn}x"
            state.string_value = f"{sentence(chance, 10)} {mark} {sentence(chance, 9)}"
            seconds, _, marks = await _run(socket, request)
            if marks != {mark}:
                raise RuntimeError(f"Client {number} sent {mark} and was shown {marks}.")
            times.append(seconds)
    return times


async def _run(socket: ClientConnection, request: BackMsg) -> tuple[float, str, set[str]]:
    """The seconds until Figure 5 arrives, its text box's id, and the clients' marks in it."""
    start, box, drawn, marks = time.perf_counter(), "", 0.0, set()
    await socket.send(request.SerializeToString())
    while True:
        content = await socket.recv(decode=False)
        message = ForwardMsg.FromString(content)
        if message.HasField("script_finished"):
            break
        element = message.delta.new_element
        if element.HasField("exception") or element.HasField("alert"):
            raise RuntimeError(f"The page shows an error: {element}")
        box = box or element.text_input.id
        if not drawn and element.HasField("vega_lite_chart"):  # The rest waits for a pause.
            drawn = time.perf_counter()
        marks |= {mark.decode() for mark in re.findall(rb"guest\d+x\d+x", content)}
    if not drawn:
        raise RuntimeError("The page has no chart.")
    return drawn - start, box, marks
