"""The one Streamlit component, which draws any parts."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from gridlab.plot import wire
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json

WEB = Path(__file__).parent / "web"


@cache
def _component() -> Callable[..., Any]:
    """Register the component on first use, since that needs a running server."""
    script = (WEB / "component.js").read_text(encoding="utf-8")
    return st.components.v2.component("gridlab", js=script, isolate_styles=False)


def mount(key: str, seq: int, parts: Sequence[Part | None], receipt: Json | None = None) -> Any:
    """Draw parts as the answer to change number `seq`; return the browser's message, if any."""
    data = wire.pack({"seq": seq, "parts": parts, "receipt": receipt})
    return _component()(key=key, data=data).get("message")
