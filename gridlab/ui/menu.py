"""What every page has in its header: the gallery, files, sharing, presenting and shortcuts."""

from functools import lru_cache

from gridlab.plot import parts, wire
from gridlab.plot.parts import Part
from gridlab.ui import commands
from gridlab.ui.controls import Patch, button, choice, dialog, paste, upload, view_key
from gridlab.worlds import presets

FRESH_VIEW: Patch = [(view_key("sweep"), None), (view_key("pin"), None)]
"""The view keys that mean nothing in another world."""

_BOARD_KEYS = (
    ("Tab", "Reach the board, and every control"),
    ("Arrow keys", "On the board: move (with Ctrl, by ten)"),
    ("Shift+arrow keys", "On the board: select a rectangle"),
    ("Space or Enter", "On the board: use the tool"),
    ("Shift+drag", "Paint a rectangle"),
    ("Ctrl+wheel or pinch", "Zoom; the wheel or two fingers then pan"),
)
_DOWNLOADS = frozendict(
    {
        "toml": "World file",
        "csv": "CSV",
        "markdown": "Markdown",
        "latex": "LaTeX",
        "python": "Python script",
        "html": "Offline page",
    }
)


@lru_cache(maxsize=32)
def menu(like: str | None) -> Part:
    """Return the menu. `like` names the preset whose letters and rules a bare map gets."""
    entries = parts.group(
        "tight",
        dialog(
            "Worlds", "worlds", parts.group("gallery", *map(_card, presets.catalogue())), keys=["W"]
        ),
        dialog("Files", "files", *_files(like), keys=["F"]),
        button("Copy link", action="copyLink", icon="link", keys=["L"]),
        dialog("QR code", "share", {"type": "share"}, keys=["Q"]),
        button("Present", action="present", icon="present", keys=["P"]),
        dialog("Keys", "help", {"type": "shortcuts", "rows": _BOARD_KEYS}, keys=["?"]),
    )
    return wire.prepacked(entries)


def _card(name: str) -> Part:
    world = presets.load(name)
    return {
        "type": "card",
        "label": world.name,
        "teaches": presets.catalogue()[name].teaches,
        "source": world.source,
        "picture": f"thumbnails/{name}.svg",
        "patch": FRESH_VIEW,
        "command": commands.call(commands.open_preset, name),
    }


def _files(like: str | None) -> list[Part]:
    readings = {name: name or "gridlab's own" for name in (None, *presets.catalogue())}
    saves = [button(name, action="download", argument=kind) for kind, name in _DOWNLOADS.items()]
    return [
        parts.text("Save", "heading"),
        parts.group("tight", *saves),
        parts.text("Each board and chart has its own SVG and PNG buttons.", "muted"),
        parts.text("Open", "heading"),
        choice("Letters and rules of a bare map", ("input", "like"), like, readings, menu=True),
        upload(
            "A world file, or a map as text, CSV or xlsx", commands.call(commands.open_file, like)
        ),
        paste("Or paste a map, a world file or a link", commands.call(commands.open_text, like)),
    ]
