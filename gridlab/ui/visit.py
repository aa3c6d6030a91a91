"""What a page works from: the experiment that the browser sent, and a way to answer it."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from pydantic import ConfigDict

from gridlab.errors import InputError
from gridlab.plot.parts import Part
from gridlab.plot.scene import Json
from gridlab.ui import commands, component, menu
from gridlab.ui.views import View
from gridlab.worlds import links, policy_tables, presets
from gridlab.worlds.model import Model
from gridlab.worlds.world import Cell, World

_BRIDGE = "bridge"


class Message(Model):
    """What `web/connection.js` sends."""

    model_config = ConfigDict(extra="ignore")

    seq: int
    world: Json
    view: Json
    input: Json
    commands: list[commands.Command]
    hover: Cell | None = None


@dataclass(frozen=True)
class Visit:
    world: World
    link: str
    """The world as a query."""
    seq: int = 0
    keys: Json = field(default_factory=dict)
    """The view keys, unchecked."""
    input: Json = field(default_factory=dict)
    """What was pasted or uploaded, unchecked."""
    hover: Cell | None = None
    """The cell under the pointer."""

    def view[V: View](self, kind: type[V]) -> V:
        """Return a page's view keys."""
        return kind.model_validate(self.keys)

    def show(self, key: str, *parts: Part | None) -> None:
        """Draw parts here, one below the other. `key` names the place, uniquely in the app."""
        component.mount(key, self.seq, parts)


_current: ContextVar[Visit] = ContextVar("visit")


def current() -> Visit:
    """Return the visit that the running page serves."""
    return _current.get()


def arrive() -> Visit:
    """Read the browser's message, or else the link, and confirm it before anything is solved."""
    sent = st.session_state.get(_BRIDGE, {}).get("message")
    visit, receipt = _from_link() if sent is None else _from_message(Message.parse(sent))
    if len(visit.link) > links.MAX_ADDRESS:
        receipt["link"] = None
        receipt["tooLong"] = "This experiment is too large for a link. Save it under Files."
    like = next((name for name in presets.catalogue() if name == visit.input.get("like")), None)
    if component.mount(_BRIDGE, visit.seq, [menu.menu(like)], receipt) != sent:
        # A new session learns of the message only by mounting: the server has been restarted.
        st.rerun()
    st.session_state["world"] = visit.world
    _current.set(visit)
    return visit


def _from_link() -> tuple[Visit, Json]:
    query = st.query_params.to_dict()
    keys = {key: value for key, value in query.items() if key not in links.KEYS}
    world, notice = presets.load(presets.FIRST), None
    try:
        if keys != query:
            linked = links.from_query(query)
            links.check_app_size(linked)
            world = linked
    except InputError as error:
        notice = str(error)
    visit = Visit(world, links.to_query(world), keys=keys)
    return visit, {"opening": keys, "world": _held(world), "link": visit.link, "notice": notice}


def _from_message(message: Message) -> tuple[Visit, Json]:
    receipt: Json = {}
    try:
        world = World.parse(message.world)
        links.check_app_size(world)
        edited, receipt["notice"] = commands.carry_out(world, message.commands)
        receipt["link"] = link = links.to_query(edited)
    except InputError as error:
        # The browser takes its edit back; until then the page shows what it showed before.
        world = st.session_state.get("world") or presets.load(presets.FIRST)
        link, receipt = links.to_query(world), {"notice": str(error), "rejected": True}
    else:
        if edited != world:
            world, receipt["world"] = edited, _held(edited)
    return Visit(world, link, message.seq, message.view, message.input, message.hover), receipt


def _held(world: World) -> dict[str, Any]:
    """Return a world as the browser holds it: with every key, and its policy in plain arrows."""
    held = world.model_dump(mode="json")
    if world.settings.painted:
        held["settings"]["policy"] = policy_tables.join(policy_tables.words(world.settings.policy))
    return held
