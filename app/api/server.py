"""Uvicorn, with the log-in link at the start and a prompt end."""

import logging
import socket
import sys
import threading
import webbrowser
from urllib.parse import quote

import uvicorn

from scalerel.app.api.access import Keys
from scalerel.app.api.application import create_app
from scalerel.app.services.service import Service


def _without_query(record: logging.LogRecord) -> bool:
    """Keep the token out of the access log, and the pages' polling too."""
    assert isinstance(record.args, tuple)
    client, method, target, protocol, status = record.args
    record.args = (client, method, str(target).partition("?")[0], protocol, status)
    return method != "GET" or status not in (200, 304)


class WebServer(uvicorn.Server):
    def __init__(self, service: Service, token: str, address: str, open_browser: bool) -> None:
        self._service = service
        self._keys = Keys(token)
        self._address = address
        self._open_browser = open_browser
        configuration = uvicorn.Config(
            create_app(service, self._keys),
            log_config=None,
            lifespan="off",
            ws="none",
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        super().__init__(configuration)
        access_log = logging.getLogger("uvicorn.access")
        access_log.setLevel(logging.INFO)
        access_log.addFilter(_without_query)
        # A read gives up the interpreter often, and would wait 5 ms each time behind a busy thread.
        sys.setswitchinterval(0.0005)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        link = f"{self._address}/?token={quote(self._keys.token, safe='')}"
        print(f"\nscalerel is running. Open this link; Ctrl-C stops it.\n\n  {link}\n", flush=True)
        if self._open_browser:
            link = f"{self._address}/?token={self._keys.single_use()}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.waiting.release_all()
        await super().shutdown(sockets)
