"""One log format for the web process and the workers, on standard error."""

import logging


def configure_logging() -> None:
    logging.basicConfig(
        level=logging.WARNING,
        format="%(asctime)s %(levelname)s [%(process)d] %(message)s",
        datefmt="%Y-%m-%d %H:%M:%S",
    )
    logging.getLogger("scalerel").setLevel(logging.INFO)
    logging.captureWarnings(True)


def first_line(error: BaseException) -> str:
    """A driver's own words, without the statement and values that SQLAlchemy adds."""
    return str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
