"""Celery, as the web process and the workers both set it up.

There is one task for each queued job, but it names none: a worker that receives it claims the
job whose turn it is. So a task that is lost or delivered twice does no harm, and a quick fit
passes a long batch whatever the broker's order.
"""

from typing import Any

from celery import Celery
from kombu import Connection

from scalerel.app.settings import Settings

QUEUE = "scalerel"
TASK = "scalerel.run_next_job"


def create_celery(settings: Settings) -> Celery:
    options: dict[str, Any]
    if settings.broker_url is None:
        url, transport = "sqlite://localhost", "scalerel.app.sqlite_transport:Transport"
        options = {"path": str(settings.private_file("broker.sqlite"))}
    else:
        url, transport = settings.broker_url, None
        options = {"socket_timeout": 3, "socket_connect_timeout": 3, "socket_keepalive": True}
    celery = Celery("scalerel", set_as_current=False)
    celery.conf.update(
        # Not broker_url, which another program's CELERY_BROKER_URL would override.
        broker_read_url=url,
        broker_write_url=url,
        broker_transport=transport,
        broker_transport_options=options,
        accept_content=["json"],
        task_serializer="json",
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_acks_late=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    return celery


class Publisher:
    """One connection to the broker, for one thread. It is opened again after a failure."""

    def __init__(self, settings: Settings) -> None:
        self._celery = create_celery(settings)
        self._connection: Connection | None = None

    def top_up(self, wanted: int) -> None:
        """Publish until `wanted` tasks are waiting."""
        connection, self._connection = self._connection or self._celery.connection_for_write(), None
        try:
            connection.ensure_connection(max_retries=0)
            waiting = connection.default_channel.queue_declare(QUEUE).message_count
            for _ in range(wanted - waiting):
                self._celery.send_task(TASK, connection=connection)
        except Exception:
            connection.collect()
            raise
        self._connection = connection
