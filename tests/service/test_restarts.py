"""Stopping, killing and starting the whole service."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.fits import QUICK, SLOW, completions, until_running
from tests.support.processes import PATIENCE, Command, is_alive, until
from tests.support.server import Server


def refusal_to_start(arguments, home, **settings):
    with Command(arguments, home, **settings) as command:
        assert command.process.wait(PATIENCE) == 2
    assert "Traceback" not in command.log
    return command.log


def test_fits_outlive_a_kill_and_a_ctrl_c(backend, tmp_path):
    with Server(tmp_path / "home", lease=5, **backend()) as server:
        example = {"catalogue_id": server.example()["id"]}
        first, second = (server.submit("fits", **each, **example) for each in (SLOW, QUICK))
        token = server.token
        until_running(server, first)
        server.kill()

        server.start()
        assert server.token == token
        assert server.finish("fits", first)["attempts"] == 2
        assert server.finish("fits", second)["attempts"] == 1
        assert completions(first, server) == 1

        third = server.submit("fits", **SLOW, **example)
        workers = server.workers()
        until_running(server, third)
        assert server.stop() == 0
        assert not any(map(is_alive, workers))
        assert "Traceback" not in server.log

        server.start()
        assert server.finish("fits", third)["attempts"] == 1
        assert server.get(f"fits/{first}")["result"]["converged"]


def test_a_fit_past_its_time_limit_fails_and_the_worker_goes_on(backend, tmp_path):
    settings = backend()
    with Server(tmp_path / "home", workers=0, **settings) as server:
        example = {"catalogue_id": server.example()["id"]}
        with Command(["worker"], server.home, time_limit=0.1, **settings) as worker:
            for _ in range(2):
                fit = server.submit("fits", **SLOW, **example)
                assert "time limit of 0.1 s" in server.finish("fits", fit, "failed")["error"]
            (process,) = until(worker.workers, "a worker")
            worker.process.kill()
            until(lambda: not is_alive(process), "the worker to follow its supervisor")


def test_ctrl_c_answers_those_who_wait(tmp_path):
    with Server(tmp_path / "home", workers=0) as server, ThreadPoolExecutor() as pool:
        fit = server.submit("fits", **QUICK, catalogue_id=server.example()["id"])
        assert server.get(f"fits/{fit}", wait=0.1)["status"] == "queued"
        host, port = server.url.removeprefix("http://").split(":")
        with socket.create_connection((host, int(port)), PATIENCE) as waiting:
            head = f"Host: {host}\r\nAuthorization: Bearer {server.token}\r\n\r\n"
            waiting.sendall(f"GET /api/fits/{fit}?wait=600 HTTP/1.1\r\n{head}".encode())
            # Answered after the request before it was read.
            server.get(f"fits/{fit}", wait=0.1)
            stopped = pool.submit(server.stop)
            assert waiting.recv(1024).startswith(b"HTTP/1.1 200")
        assert stopped.result() == 0

        server.start()
        second = refusal_to_start(server.arguments, server.home)
        assert f"Another scalerel server is using the data folder {server.home}" in second
        assert server.get(f"fits/{fit}")["status"] == "queued"


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal_to_start(["serve", "--no-browser", "--port", port], tmp_path / "home")
    assert f"Port {port} is in use" in message


@pytest.mark.parametrize(
    ("name", "value"), [("lease", "soon"), ("database_url", "mysql://me:secret@localhost/db")]
)
def test_a_wrong_setting_is_named_but_not_shown(tmp_path, name, value):
    message = refusal_to_start(["worker"], tmp_path / "home", **{name: value})
    assert f"SCALEREL_{name.upper()}" in message
    assert value not in message
