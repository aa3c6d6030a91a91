"""The `gridlab` command: arguments in, text out."""

import io
import os
import sys
from collections.abc import Sequence

from gridlab.errors import InputError
lazy from gridlab.cli.parser import parse

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The output has arrows, and a redirected one must be a file that gridlab can read.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        status: int = options.command(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"gridlab: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("\ngridlab: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on its way out, which would report the closed pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status
