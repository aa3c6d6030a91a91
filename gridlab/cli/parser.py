"""The commands and their options, as `--help` shows them."""

import argparse
from collections.abc import Callable, Sequence

from gridlab.cli import commands
from gridlab.cli.options import add_world

_SERVE_OPTIONS = ("--port", "--no-browser", "--lan")
_STATUSES = (
    "exit status: 0 done, 1 check found a difference, 2 bad input, "
    "3 no finite answer or not converged"
)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Return the options, with the function that carries them out as `command`."""
    parser = argparse.ArgumentParser(
        prog="gridlab",
        description="Paint a grid world and see it solved. With no command, start the app.",
        epilog=_STATUSES,
    )
    group = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(run: Callable[[argparse.Namespace], int], does: str) -> argparse.ArgumentParser:
        command = group.add_parser(run.__name__, help=does, description=f"{does.capitalize()}.")
        command.set_defaults(command=run)
        return command

    serve = add(commands.serve, "start the app on this computer, and open it")
    serve.add_argument("--port", type=_port, metavar="N", help="the port to listen on")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    serve.add_argument("--lan", action="store_true", help="open the app to the local network")

    add(commands.worlds, "list the presets")

    solve = add(commands.solve, "print a world's values and best moves")
    add_world(solve)
    _add_format(solve, "table", "json", "csv", "latex", "markdown", "html")

    check = add(commands.check, "say whether a table of values or moves is right, and if not, why")
    add_world(check, without={"decimals"})
    check.add_argument("tables", nargs="+", metavar="TABLE", help="a file, or - for standard input")
    _add_format(check, "table", "json", "csv")

    add_world(add(commands.link, "print a link that opens a world in the app"))

    if not arguments or arguments[0].partition("=")[0] in _SERVE_OPTIONS:
        return serve.parse_args(arguments)
    if command := group.choices.get(arguments[0]):
        # Only a command's own parser takes options between its tables, and shows its own usage.
        return command.parse_intermixed_args(arguments[1:])
    return parser.parse_args(arguments)


def _add_format(command: argparse.ArgumentParser, *formats: str) -> None:
    command.add_argument(
        "--format", type=str.lower, choices=formats, default="table", help="(default: table)"
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"should be a number from 1 to 65535, not {text!r}")
    return int(text)
