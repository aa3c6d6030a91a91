"""A link: `v=<format>&w=<the world as JSON, deflated, in URL-safe Base64>`, or `world=<preset>`.

Any other key of the query belongs to the view. A link never names a file.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from urllib.parse import parse_qsl

from gridlab.errors import InputError
from gridlab.worlds import presets
from gridlab.worlds.world import FORMAT, World

KEYS = ("v", "w", "world")
MAX_APP_SIDE = 200
"""The app opens worlds of up to this many cells a side."""
MAX_LINK = 400_000
"""Characters. With MAX_UNPACKED, enough for any map and any policy that the app can paint."""
MAX_UNPACKED = 2_000_000
"""Bytes."""
MAX_ADDRESS = 60_000
"""Characters that the web server accepts as an address. A longer link opens only by import."""

_DAMAGED = "This link is damaged, perhaps cut short when it was copied. Copy all of it again."


def to_query(world: World) -> str:
    """Return the query that restores `world`, without its question mark."""
    data = json.dumps(world.in_brief(), ensure_ascii=False, separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 4), padded=False)
    if len(data) > MAX_UNPACKED or len(packed) > MAX_LINK:
        raise InputError(
            f"This world is too large for a link, whose limits are {MAX_LINK:,} characters and "
            f"{MAX_UNPACKED:,} bytes unpacked. Save it as a world file."
        )
    return f"v={FORMAT}&w={packed.decode()}"


def local_address(world: World) -> str | None:
    """Return the address that opens `world` in an app on this computer, or None if none can."""
    if max(world.width, world.height) > MAX_APP_SIDE:
        return None
    address = f"http://localhost:8501/?{to_query(world)}"
    return address if len(address) <= MAX_ADDRESS else None


def check_app_size(world: World) -> None:
    """Raise an InputError if the world is too large for the app."""
    if max(world.width, world.height) > MAX_APP_SIDE:
        raise InputError(
            f"This world is {world.width}x{world.height}, and the app's limit is "
            f"{MAX_APP_SIDE}x{MAX_APP_SIDE}. Solve it with `gridlab solve` or from Python."
        )


def is_link(text: str) -> bool:
    """Say whether a text is meant as a link, whole or just its query."""
    return bool(re.match(r"\s*<?(https?://|(\S*\?)?(v|w|world)=)", text, re.IGNORECASE))


def from_link(link: str) -> World:
    """Return the world of a whole link, or of just its query."""
    # Mail programs wrap a long link and put it in angle brackets.
    address = "".join(link.split()).strip("<>").partition("#")[0]
    return from_query(dict(parse_qsl(address.split("?", 1)[-1])))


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
