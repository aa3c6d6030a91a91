"""A link: `v=<format>&w=<the world as JSON, deflated, in URL-safe Base64>`, or `world=<preset>`.

Any other key of the query belongs to the view. A link never names a file.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from urllib.parse import parse_qsl

from gridlab.errors import InputError
from gridlab.worlds import presets
from gridlab.worlds.world import DEFAULT_TILES, FORMAT, World

KEYS = ("v", "w", "world")
MAX_LINK = 60_000
"""Characters. The web server accepts a little more than this in a request's head."""
MAX_UNPACKED = 1_000_000
"""Bytes."""

_DAMAGED = "This link is damaged, perhaps cut short when it was copied. Copy all of it again."


def to_query(world: World) -> str:
    """Return the query that restores `world`, without its question mark."""
    unchanged = {c for c, tile in DEFAULT_TILES.items() if world.tiles[c] == tile}
    text = world.model_dump_json(exclude_defaults=True, exclude={"tiles": unchanged})
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(), 4), padded=False)
    return f"v={FORMAT}&w={packed.decode()}"


def from_link(link: str) -> World:
    """Return the world of a whole link, or of just its query."""
    return from_query(dict(parse_qsl(link.strip().rpartition("?")[2].partition("#")[0])))


def from_query(query: Mapping[str, str]) -> World:
    """Return the world that a query's keys describe."""
    if "w" not in query:
        if "world" in query:
            return presets.load(query["world"])
        raise InputError("This link holds no world. Copy the whole address from the app.")
    if query.get("v") != str(FORMAT):
        raise InputError(
            f"This link has format {query.get('v', 'none')!r:.20}, and this gridlab reads format "
            f"{FORMAT}. Copy all of it again, or update gridlab."
        )
    if len(query["w"]) > MAX_LINK:
        raise InputError(f"This link is over the limit of {MAX_LINK:,} characters. Use a file.")
    return World.parse(_unpack(query["w"]))


def _unpack(packed: str) -> object:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(packed, padded=False), MAX_UNPACKED + 1)
    except ValueError, zlib.error:
        raise InputError(_DAMAGED) from None
    if len(text) > MAX_UNPACKED:
        raise InputError(f"This link unpacks past the limit of {MAX_UNPACKED:,} bytes. Use a file.")
    if not inflater.eof:
        raise InputError(_DAMAGED)
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        raise InputError(_DAMAGED) from None
