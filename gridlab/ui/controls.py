"""The parts that take input. Each shows a value, and names the place where a new one goes."""

from collections.abc import Mapping, Sequence
from typing import Literal

from gridlab.plot.parts import Part
from gridlab.plot.scene import Json
from gridlab.ui.commands import Command
from gridlab.worlds.loading import MAX_UPLOAD

type Path = tuple[str | int, ...]
"""A place in what the browser holds: under "world", "view" or "input"."""

type Patch = Sequence[tuple[Path, object]]
type Target = Path | Command
type Action = Literal["undo", "redo", "zoom", "present", "copyLink", "copy", "download"]
"""What `web/actions.js` can do in the browser alone."""

_LIMIT: Json = {
    "limit": MAX_UPLOAD,
    "refusal": f"That is over the app's limit of {MAX_UPLOAD / 1e6:g} MB.",
}


def setting(name: str) -> Path:
    return "world", "settings", name


def rule(name: str) -> Path:
    return "world", "rules", name


def view_key(name: str) -> Path:
    return "view", name


def copied_from(path: Path) -> Json:
    """Return a patch's value that stands for whatever the browser holds at `path`."""
    return {"$from": path}


def button(
    label: str,
    *,
    patch: Patch = (),
    command: Command | None = None,
    action: Action | None = None,
    argument: object = None,
    icon: str | None = None,
    bare: bool = False,
    keys: Sequence[str] = (),
    disabled: bool = False,
) -> Part:
    """A button. A `bare` one shows only its icon; `keys` are its shortcuts."""
    effect = {"patch": patch, "command": command, "action": action, "argument": argument}
    look = {"label": label, "icon": icon, "bare": bare, "keys": keys, "disabled": disabled}
    return {"type": "action"} | look | effect


def options(
    label: str, effects: Mapping[str, Patch | Command], chosen: str | None, *, menu: bool = False
) -> Part:
    """A choice, as a row of buttons or a menu, in which each option has an effect of its own."""
    return {
        "type": "choice",
        "label": label,
        "options": [
            {"label": name, "command" if isinstance(effect, Command) else "patch": effect}
            for name, effect in effects.items()
        ],
        "selected": next((i for i, name in enumerate(effects) if name == chosen), -1),
        "menu": menu,
    }


def choice[T](
    label: str, path: Path, value: T, names: Mapping[T, str], *, menu: bool = False
) -> Part:
    """A choice among the named values of one key."""
    effects = {name: [(path, option)] for option, name in names.items()}
    return options(label, effects, names.get(value), menu=menu)


def slider(
    label: str,
    path: Path,
    value: float,
    low: float,
    high: float,
    step: float,
    *,
    log: bool = False,
    disabled: bool = False,
) -> Part:
    """A slider that acts while dragged, and a field to type in. With `log`, steps are decades."""
    scale = {"low": low, "high": high, "step": step, "log": log, "disabled": disabled}
    return {"type": "slider", "label": label, "target": path, "value": value} | scale


def entry(
    label: str,
    target: Target,
    value: object,
    kind: Literal["number", "text"] = "number",
    *,
    placeholder: str = "",
    disabled: bool = False,
) -> Part:
    """A field to type in. An empty number is None."""
    look = {"label": label, "kind": kind, "placeholder": placeholder, "disabled": disabled}
    return {"type": "entry", "target": target, "value": value} | look


def toggle(label: str, target: Target, value: bool) -> Part:
    return {"type": "toggle", "label": label, "target": target, "value": value}


def paste(label: str, target: Target, value: str = "", placeholder: str = "") -> Part:
    """A box for text of several lines."""
    look = {"label": label, "placeholder": placeholder}
    return {"type": "paste", "target": target, "value": value} | look | _LIMIT


def upload(label: str, target: Target) -> Part:
    """A file picker, whose value is a `commands.Upload`."""
    return {"type": "upload", "label": label, "target": target} | _LIMIT


def dialog(label: str, icon: str, *children: Part | None, keys: Sequence[str] = ()) -> Part:
    """A button that opens parts above the page."""
    return {"type": "dialog", "label": label, "icon": icon, "keys": keys, "children": children}
