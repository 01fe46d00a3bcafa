"""`scalerel serve` on a free port, with a client that is logged in."""

import re
from pathlib import Path
from urllib.parse import unquote

import httpx

from tests.support.processes import PATIENCE, Command, until


def answer(response, status=200):
    """The JSON of a response, which must have this status."""
    assert response.status_code == status, f"{response.status_code}: {response.text[:2000]}"
    return response.json()


class Server(Command):
    """`with Server(home) as server`, then `server.link` for a browser or `server.client`."""

    def __init__(self, home, *, workers=1, port=0, arguments=None, **settings):
        usual = ["serve", "--no-browser", "--port", port, "--workers", workers]
        super().__init__(arguments or usual, home, **settings)

    def start(self):
        super().start()
        try:
            self.link, self.url, token = until(self._printed_link, "the link").group(0, 1, 2)
        except BaseException:
            self.kill()
            raise
        self.token = unquote(token)
        self.client = self.new_client()
        return self

    def _printed_link(self):
        assert self.process.poll() is None, self.log
        return re.search(r"(http://\S+)/\?token=(\S+)(?=\n)", self.log)

    def new_client(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False)

    def stop(self):
        status = super().stop()
        self.client.close()
        return status

    def get(self, path, **query):
        return answer(self.client.get(f"/api/{path}", params=query))

    def wait_for_workers(self, count):
        until(lambda: self.log.count("Worker ready") >= count, "the workers")

    def health(self):
        return self.client.get("/api/health").json()

    def upload(self, path, **form):
        file = (Path(path).name, Path(path).read_bytes())
        return answer(self.client.post("/api/catalogues", files={"file": file}, data=form), 201)

    def example(self, **form):
        return answer(self.client.post("/api/catalogues/example", json=form), 201)

    def submit(self, collection, **request):
        """Queue a fit, a comparison or a campaign, and return its id."""
        return answer(self.client.post(f"/api/{collection}", json=request), 202)["id"]

    def finish(self, collection, identifier, status="completed"):
        """Wait for an item to end, which it must do with this status, and return it."""
        item = self.get(f"{collection}/{identifier}", wait=PATIENCE - 10)
        assert item["status"] == status, f"{item['status']}: {item['error']}"
        return item
