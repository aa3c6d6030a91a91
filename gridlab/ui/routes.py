"""What the server answers outside Streamlit's reruns: scripts, frames, backups and downloads.

No route takes a path: files are served from a fixed table, and a world arrives as data.
"""

import gzip
from collections.abc import Awaitable, Callable
from functools import cache, partial
from pathlib import Path

import streamlit as st
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from gridlab.errors import InputError
from gridlab.plot import assets, wire
from gridlab.plot.thumbnail import thumbnail
from gridlab.ui import boards, component, exports, limits, sharing
from gridlab.worlds import links, presets
from gridlab.worlds.model import Model
from gridlab.worlds.world import Cell, World

MAX_QUESTION = links.MAX_UNPACKED
"""Bytes."""

_MEDIA_TYPES = frozendict({".js": "text/javascript", ".css": "text/css"})

type Endpoint = Callable[[Request], Awaitable[Response]]


class CellQuestion(boards.Shown):
    cell: Cell


class LinkQuestion(Model):
    link: str


class ExportQuestion(Model):
    """Holds the world itself, since the address may be behind it, or too short for it."""

    kind: exports.Kind
    world: World
    shown: tuple[boards.Shown, ...]


def routes() -> list[BaseRoute]:
    """Return gridlab's routes, below Streamlit's base path."""
    files = [
        Route(f"/{folder.parent.name}/web/{path.name}", partial(_file, path))
        for folder in (assets.WEB, component.WEB)
        for path in folder.iterdir()
        if path.suffix in _MEDIA_TYPES
    ]
    thumbnails = [
        Route(f"/thumbnails/{name}.svg", partial(_thumbnail, name)) for name in presets.catalogue()
    ]
    questions = [
        Route("/explain", _answering(CellQuestion, _explain), methods=["POST"]),
        Route("/frames", _answering(boards.Shown, _frames), methods=["POST"]),
        Route("/export", _answering(ExportQuestion, _export), methods=["POST"]),
        Route("/qr", _answering(LinkQuestion, _qr), methods=["POST"]),
    ]
    base = "/".join(filter(None, [st.get_option("server.baseUrlPath").strip("/"), "gridlab"]))
    return [
        Mount(f"/{base}", routes=[*questions, *files, *thumbnails, Route("/plotly.js", _plotly)])
    ]


def _file(path: Path, _: Request) -> Response:
    headers = {"Cache-Control": "no-cache"}
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=headers)


def _thumbnail(name: str, _: Request) -> Response:
    return Response(thumbnail(presets.load(name)), media_type="image/svg+xml")


@cache
def packed_plotly() -> bytes:
    """Return plotly.js compressed: once, rather than for each of 150 phones."""
    return gzip.compress(assets.plotly_script().read_bytes(), 4)


def _plotly(_: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=86400"}
    return Response(packed_plotly(), media_type=_MEDIA_TYPES[".js"], headers=headers)


def _answering[Q: Model](kind: type[Q], answer: Callable[[Q], Response]) -> Endpoint:
    """Return an endpoint that checks a question and answers it on a request's budget."""

    def work(body: bytes) -> Response:
        try:
            with limits.request():
                return answer(kind.model_validate_json(body))
        except InputError as error:
            return PlainTextResponse(str(error), 400)
        except ValidationError:
            return PlainTextResponse("The server did not understand this. Reload the page.", 400)

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_QUESTION:
                return PlainTextResponse(f"The limit is {MAX_QUESTION:,} bytes.", 413)
        return await run_in_threadpool(work, bytes(body))

    return endpoint


def _explain(question: CellQuestion) -> Response:
    explanation = boards.explanation(question.film(), question.index, question.cell)
    return Response(to_json(explanation), media_type="application/json")


def _frames(question: boards.Shown) -> Response:
    film = question.film()
    # Declaring an encoding spares these bytes Streamlit's gzip, which would block the server.
    frames = wire.pack(film.frames(question.index, boards.window(film)))
    return Response(frames, headers={"Content-Encoding": "identity"})


def _export(question: ExportQuestion) -> Response:
    links.check_app_size(question.world)
    name = exports.file_name(question.kind, question.world)
    text = exports.text(question.kind, question.world, question.shown)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Encoding": "identity",
    }
    return Response(text, media_type="application/octet-stream", headers=headers)


def _qr(question: LinkQuestion) -> Response:
    is_open = st.get_option("server.address") not in sharing.LOOPBACK
    room = next(iter(sharing.room_addresses()), None) if is_open else None
    return Response(to_json(sharing.invitation(question.link, room)), media_type="application/json")
