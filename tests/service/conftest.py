import pytest

from tests.support.backends import Postgres, Redis


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="module", params=["embedded", "postgres"])
def backend(request):
    """Makes the settings of a new, empty deployment of each kind."""
    if request.param == "embedded":
        return dict
    postgres, redis = request.getfixturevalue("postgres"), request.getfixturevalue("redis")
    return lambda: {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
