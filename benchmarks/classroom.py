"""A class on one server: 150 visitors who each paint every 3 s, beside one visitor alone.

python -m benchmarks.classroom [MINUTES]

A visitor sends what the browser does: a message through Streamlit's websocket and, unless the
answer holds it, the question about the cell under the pointer. MINUTES is the length of the last
phase, in which memory is watched.
"""

import asyncio
import json
import random
import re
import sys
import time
from contextlib import asynccontextmanager
from itertools import count

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import gridlab as gl
from benchmarks.report import ms, row, table
from benchmarks.solvers_inputs import scattered
from gridlab.worlds.moves import MOVES
from tests.browser.driver import Server

VISITORS, EVERY, PHASE = 150, 3.0, 45.0
LAKE = gl.load("lava-lake")
ENDLESS = {"gamma": 0.99999, "epsilon": 1e-10, "policy": "optimal"}
LARGEST = scattered(200, 200, moves=list(MOVES), slip=0.2, slip_back=0.1).with_settings(**ENDLESS)
HEAVY = {
    "200x200, nine moves, γ 0.99999": (LARGEST, "", {}),
    "the same on Compare": (LARGEST, "compare", {"third": True}),
    "a race of 17x8 at γ 0.99999": (
        LAKE.with_settings(**ENDLESS),
        "convergence",
        {"study": "race"},
    ),
}


class Visitor:
    def __init__(self, socket, port, world, page, view):
        self.socket, self.port, self.page, self.view = socket, port, page, view
        self.world, self.seq, self.bridge = world.model_dump(mode="json"), 0, None

    async def rerun(self, hover=None):
        """Send the experiment; return the components' data once the page has run."""
        message = BackMsg()
        message.rerun_script.page_name = self.page
        if self.bridge:
            sent = {"seq": self.seq, "world": self.world, "view": self.view}
            state = {"message": sent | {"input": {}, "commands": [], "hover": hover}}
            message.rerun_script.widget_states.widgets.add(
                id=self.bridge, json_value=json.dumps(state)
            )
        await self.socket.send(message.SerializeToString())
        components = []
        async for data in self.socket:
            answer = ForwardMsg.FromString(data)
            if (component := answer.delta.new_element.bidi_component).id:
                self.bridge = self.bridge or component.id
                components.append(component.bytes)
            if answer.HasField("script_finished"):
                return components
        raise ConnectionError("the server hung up")

    async def paint(self):
        """Paint one cell; return the seconds until the answer, and whether it holds the stroke."""
        rows = self.world["map"]
        x, r = random.randrange(len(rows[0])), random.randrange(len(rows))
        rows[r] = rows[r][:x] + ("." if rows[r][x] == "L" else "L") + rows[r][x + 1 :]
        self.seq += 1
        began = time.perf_counter()
        _, board, *_ = await self.rerun(cell := [x, len(rows) - 1 - r])
        seconds = time.perf_counter() - began
        source = re.search(rb'"source":(\{"link".*?"cut_at":\w+\})', board)
        if source and b'"explained":' not in board:
            await self.hover(json.loads(source[1]), cell)
        return seconds, json.dumps(rows, separators=(",", ":")).encode() in board

    async def hover(self, source, cell):
        body = json.dumps(source | {"index": 10**6, "cell": cell}).encode()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = f"POST /gridlab/explain HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write(head.encode() + body)
        assert (answer := await reader.read()).startswith(b"HTTP/1.1 200"), answer
        writer.close()


@asynccontextmanager
async def visit(port, world=LAKE, page="", view=None):
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        visitor = Visitor(socket, port, world, page, view or {})
        await visitor.rerun()
        yield visitor


async def student(port, seconds, every=EVERY):
    """Paint about every so many seconds, at moments of one's own."""
    await asyncio.sleep(random.uniform(0, every))
    strokes, end = [], time.monotonic() + seconds
    async with visit(port) as visitor:
        await asyncio.sleep(every)
        while (now := time.monotonic()) < end:
            strokes.append(await visitor.paint())
            await asyncio.sleep(now + random.uniform(0.5, 1.5) * every - time.monotonic())
    return strokes


async def hog(port, world, page, view):
    async with visit(port, world, page, view) as visitor:
        while True:
            await visitor.paint()


async def lesson(port, seconds, *beside):
    others = [asyncio.create_task(job) for job in beside]
    strokes = await asyncio.gather(*(student(port, seconds) for _ in range(VISITORS)))
    for task in others:
        assert task.cancel(), task.exception()
    return [stroke for each in strokes for stroke in each]


async def watch(process, every, samples):
    for tick in count(1):
        await asyncio.sleep(every - 0.1)
        samples[f"{tick * every / 60:g}"] = round(process.memory_info().rss / 1e6)


async def main(server, minutes):
    alone = await student(server.port, PHASE, every=0.3)

    def report(name, strokes):
        times, arrived = np.transpose(strokes)
        middle, high = np.percentile(times, [50, 95])
        ratio = high / np.percentile([seconds for seconds, _ in alone], 95)
        row(
            name, f"{len(times):,}", int((1 - arrived).sum()), ms(middle), ms(high), f"{ratio:.1f}x"
        )

    table("A class", "Visitors", "Strokes", "Lost", "Median, ms", "95th percentile, ms", "Ratio")
    report("1", alone)
    report(VISITORS, await lesson(server.port, PHASE))
    for name, heavy in HEAVY.items():
        strokes = await lesson(server.port, PHASE, hog(server.port, *heavy))
        report(f"{VISITORS}, and {name}", strokes)
    if minutes:
        memory = {}
        watcher = watch(psutil.Process(server.process.pid), minutes * 6, memory)
        report(f"{VISITORS}, {minutes:g} minutes", await lesson(server.port, minutes * 60, watcher))
        table("The server's memory", "Minute", *memory)
        row("MB", *memory.values())


if __name__ == "__main__":
    random.seed(0)
    with Server() as running:
        asyncio.run(main(running, float(sys.argv[1]) if sys.argv[1:] else 20))
