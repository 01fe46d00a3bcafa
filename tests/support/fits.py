"""Requests of several lengths for the example catalogue, and ways to watch them run."""

from tests.support.processes import until

USUAL = {"selection": {"x_min": 1.0}}
QUICK = USUAL | {"criteria": ["waic"]}
# Seconds: long enough to interrupt, short enough to finish.
SLOW = QUICK | {"sampling": {"draws": 60_000}}
# Minutes: no test lets it finish.
ENDLESS = QUICK | {"model": "7", "sampling": {"method": "nuts", "draws": 100_000, "budget": 32}}


def until_running(server, fit, *, attempt=1):
    def is_running():
        item = server.get(f"fits/{fit}")
        assert item["status"] in ("queued", "running"), f"{item['status']}: {item['error']}"
        return item["status"] == "running" and item["attempts"] >= attempt

    until(is_running, f"attempt {attempt} of the fit {fit}")


def completions(fit, *commands):
    """How often the workers' logs say that they stored this fit's result."""

    def count():
        return sum(command.log.count(f"job {fit}: completed") for command in commands)

    return until(count, "the log of the fit's end")
