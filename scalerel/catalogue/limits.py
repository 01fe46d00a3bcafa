"""How large a catalogue may be."""

from scalerel.errors import TooLargeError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
# Room for titles, comments and a header, where lines are counted before rows are known.
MAX_LINES = MAX_ROWS + 20_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(
            f"The file holds more than {MAX_BYTES >> 20} MB (unpacked), which is the limit. "
            "Keep only the rows and columns that the fit needs."
        )


def check_shape(rows: int = 0, columns: int = 0) -> None:
    for count, limit, what in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise TooLargeError(
                f"The table has more than {limit:,} {what}, which is the limit. "
                f"Keep only the {what} that the fit needs."
            )
    # Only a table of gaps can have more cells than a file within the size limit has room for.
    if rows * columns > MAX_BYTES // 2:
        check_size(2 * rows * columns)
