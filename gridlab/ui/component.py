"""The one Streamlit component, which draws any parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from gridlab.plot import wire
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json

WEB = Path(__file__).parent / "web"

_SCRIPT = (WEB / "component.js").read_text(encoding="utf-8")


def mount(key: str, seq: int, parts: Sequence[Part | None], receipt: Json | None = None) -> Any:
    """Draw parts as the answer to change number `seq`; return the browser's message, if any."""
    component = st.components.v2.component("gridlab", js=_SCRIPT, isolate_styles=False)
    data = wire.pack({"seq": seq, "parts": parts, "receipt": receipt})
    return component(key=key, data=data).get("message")
