"""World files: a World from TOML, and back."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

lazy import tomlkit

from gridlab.errors import InputError
from gridlab.worlds import maps, policy_tables
from gridlab.worlds.world import DEFAULT_TILES, FORMAT, Tile, World

_FREE_TEXT = ("name", "source", "map", "policy")
"""The keys whose letter case means something."""

_SYNTAX_CURES = (
    (r"^```", "remove the backticks around the file"),
    (r"[^\S \t]", "this has a special space, as word processors write; type it again"),
    (r"[“”‘’„]", "use straight quotes, ' or \""),
    (r"=\s*-?\d+,\d", "write decimals with a point, as in 0.9"),
    (r"=\s*-?\.\d|\d\.\s*([,}]|$)", "put a digit on both sides of the point, as in 0.9"),
    (r"\b(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+\s*/\s*\d", "write a fraction as a decimal, as in 0.25"),
    (r"=\s*(?!true|false)[A-Za-z]", 'put text in quotes, as in pay = "leave"'),
    (r"^\s*[^\w\s\"'\[]\s*=", 'put the tile\'s letter in quotes, as in "." = { reward = 0 }'),
    (r"^\s*\w+\s*:", "write key = value"),
    (r"\\", "put text with a backslash in 'single quotes'"),
)


def is_world_file(text: str) -> bool:
    """Say whether a text is meant as a world file rather than as a bare map."""
    flags = re.IGNORECASE | re.MULTILINE
    start = r"""^[ \t]*(\[ *(rules|tiles|settings)\b|(format|name|source) *=|map *= *["'])"""
    keys = [key.lower() for key in re.findall(r"^[ \t]*(\w[\w.]*) *=", text, flags)]
    # `map = [...]` alone may be Python, but a bare map would drop any other key in silence.
    return bool(re.search(start, text, flags)) or ("map" in keys and len(keys) > 1)


def from_toml(text: str) -> World:
    """Return the world that a world file describes."""
    try:
        data = _tidy(tomllib.loads(re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")))
    except tomllib.TOMLDecodeError as error:
        raise InputError(_describe(error)) from None
    except InputError:
        raise
    except ValueError, RecursionError:
        raise InputError("This file nests too deeply or has an endless number; fix it.") from None
    version = data.pop("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        newer = type(version) is int and version > FORMAT
        cure = "update gridlab" if newer else f"write format = {FORMAT}"
        raise InputError(f"format: this gridlab reads format {FORMAT}, not {version!r:.20}; {cure}")
    drawing, tiles = data.get("map"), data.get("tiles")
    if isinstance(drawing, tuple) and all(isinstance(row, str) for row in drawing):
        drawing = "\n".join(drawing)
    if isinstance(drawing, str):
        defined = [*tiles] if isinstance(tiles, Mapping) else []
        _check_case(drawing, defined)
        data["map"] = maps.from_drawing(drawing, [*DEFAULT_TILES, *defined])
    return World.parse(data, strict=True)


def to_toml(world: World) -> str:
    """Return a world file that loads back as `world`, with only the keys that say something."""
    data = world.in_brief()
    data.pop("tiles", None)
    rules, settings = data.pop("rules", {}), data.pop("settings", {})
    drawing = _block("\n".join(data.pop("map")))
    in_use = world.tiles_in_use()
    tiles = [
        _tile_line(letter, tile)
        for letter, tile in world.tiles.items()
        if letter in in_use or tile != DEFAULT_TILES.get(letter)
    ]
    # γ and the time of payment are what books differ on, so they are always spelled out.
    rules = {"pay": world.rules.pay} | rules
    settings = {"gamma": world.settings.gamma} | settings
    table = []
    if world.settings.painted:
        table = [f"policy = {_block(policy_tables.aligned(settings.pop('policy')))}"]
    sections = [
        [*_pairs({"format": FORMAT} | data), f"map = {drawing}"],
        ["[rules]", *_pairs(rules)],
        ["[tiles]", *tiles],
        ["[settings]", *_pairs(settings), *table],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _tidy(value: Any, key: str = "") -> Any:
    """Return TOML data with keys and keywords in lower case, in the types that a World holds."""
    match value:
        case dict() if key == "tiles":
            return frozendict({letter: _tidy(tile) for letter, tile in value.items()})
        case dict():
            tidied = {}
            for written, item in value.items():
                name = written.strip().lower().replace("-", "_")
                if name in tidied:
                    raise InputError(f"{written!r:.40} is given twice; remove one of the two")
                tidied[name] = _tidy(item, name)
            return tidied
        case list():
            return tuple(_tidy(item, key) for item in value)
        case str() if key not in _FREE_TEXT:
            return re.sub("[ _]", "-", value.strip().lower())
        case _:
            return value


def _check_case(drawing: str, defined: Collection[str]) -> None:
    """Refuse a tile that was surely meant to replace a default one, and would be left unused."""
    for letter in DEFAULT_TILES:
        lower = letter.lower()
        is_unused = lower in defined and lower not in drawing
        if is_unused and letter in drawing and letter not in defined:
            raise InputError(
                f"tiles.{lower}: the map has {letter}, not {lower}; write both in the same case"
            )


def _describe(error: tomllib.TOMLDecodeError) -> str:
    for quotes in ("'''", '"""'):
        if error.pos >= len(error.doc) and error.doc.count(quotes) % 2:
            opened = error.doc.count("\n", 0, error.doc.rfind(quotes)) + 1
            return f"line {opened}: the {quotes} is never closed; add another after the last row"
    line = error.doc.split("\n")[error.lineno - 1][:200]
    if re.search("overwrite|twice|Duplicate", error.msg):
        cure = "this is given twice; remove one of the two"
    else:
        cures = (cure for sign, cure in _SYNTAX_CURES if re.search(sign, line))
        cure = next(cures, f"{error.msg:.100}; a line is key = value, a [section] or a # comment")
    return f"line {error.lineno}, {line.strip()!r:.50}: {cure}"


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        yield f"{key} = {tomlkit.item(int(value) if whole else value).as_string()}"


def _tile_line(letter: str, tile: Tile) -> str:
    keys = tile.model_dump(mode="json", exclude_defaults=True)
    pairs = _pairs(keys if tile.wall else {"reward": 0} | keys)
    return f"{json.dumps(letter, ensure_ascii=False)} = {{ {', '.join(pairs)} }}"


def _block(rows: str) -> str:
    """Return rows as a TOML string that shows them as they are drawn."""
    if "'''" in rows:
        return '"""\n{}\n"""'.format(rows.replace("\\", "\\\\").replace('"', '\\"'))
    return f"'''\n{rows}\n'''"
