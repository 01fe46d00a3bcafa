"""Requests of three lengths for the example catalogue, and ways to watch them run."""

from tests.support.processes import until

QUICK = {"selection": {"x_min": 1.0}}
# Seconds: long enough to interrupt, short enough to finish.
SLOW = QUICK | {"sampling": {"draws": 100_000}}
# Minutes: no test lets it finish.
ENDLESS = QUICK | {"model": "7", "sampling": {"method": "nuts", "draws": 100_000, "budget": 32}}


def until_running(server, fit, *, attempt=1, sampling=False):
    def is_running():
        item = server.get(f"fits/{fit}")
        assert item["status"] in ("queued", "running"), f"{item['status']}: {item['error']}"
        started = item["status"] == "running" and item["attempts"] >= attempt
        return started and (item["progress"] > 0 or not sampling)

    until(is_running, f"attempt {attempt} of the fit {fit}")


def completions(fit, *commands):
    """How often the workers' logs say that they stored this fit's result."""

    def count():
        return sum(command.log.count(f"job {fit}: completed") for command in commands)

    return until(count, "the log of the fit's end")
