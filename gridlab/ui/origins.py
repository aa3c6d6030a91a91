"""Refuses websockets from other sites before Streamlit looks at them.

Streamlit would refuse them too, but only after asking the internet for this computer's public
address to compare with. So any web page could make the app send a request.
"""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def is_welcome(origin: str | None, host: str | None) -> bool:
    """Say whether Streamlit accepts this origin without any look-up."""
    if origin is None or not st.get_option("server.enableCORS"):
        return True
    named = [st.get_option("browser.serverAddress"), *st.get_option("server.corsAllowedOrigins")]
    known = {"localhost", "127.0.0.1"} | {
        urlsplit(f"//{n.split('//')[-1]}").hostname for n in named
    }
    try:
        url = urlsplit(origin)
    except ValueError:
        return False
    return url.netloc == host or url.hostname in known


def _guard(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "websocket" else Headers()
        welcome = is_welcome(headers.get("origin"), headers.get("host"))
        await (app if welcome else WebSocketClose(1008))(scope, receive, send)

    return guarded


GUARD = Middleware(_guard)
