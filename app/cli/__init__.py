"""The `scalerel` command. A command's module is imported only when it runs."""

import argparse
import sys
from collections.abc import Sequence


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scalerel")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="start the dashboard, REST and local workers")
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=int, default=8000)
    serve.add_argument("--no-browser", action="store_true")
    serve.add_argument("--workers", type=int)
    commands.add_parser("worker", help="start one more worker")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    from scalerel.errors import InputError

    try:
        if options.command == "serve":
            from scalerel.app.serve import serve

            serve(options.host, options.port, options.workers, not options.no_browser)
        else:
            from scalerel.worker.main import run_worker

            run_worker()
    except InputError as refusal:
        print(f"scalerel: {refusal.message}", file=sys.stderr)
        return 2
    return 0
