"""The commands that run the service."""

from argparse import Namespace


def serve(options: Namespace) -> None:
    from scalerel.app.serve import serve

    serve(options.host, options.port, options.workers, not options.no_browser)


def worker(_options: Namespace) -> None:
    from scalerel.worker.main import run_worker

    run_worker()
