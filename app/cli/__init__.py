"""The `scalerel` command. A command's module is imported only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from scalerel.app.cli.parser import build_parser

BAD_INPUT = 2
UNCONVERGED = 3
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Greek letters must not end a run whose output goes to a file in an older encoding.
            stream.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    from scalerel.app.cli.output import refuse
    from scalerel.errors import InputError

    module, function = options.run.split(":")
    try:
        status = getattr(import_module(f"scalerel.app.cli.{module}"), function)(options)
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        print("\nscalerel: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # As in `scalerel inspect FILE | head`. Python would fail again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except InputError as refusal:
        refuse(refusal)
    except OSError as error:
        refuse(InputError(f"{error.filename}: {error.strerror}." if error.filename else str(error)))
    return BAD_INPUT
