"""A table of typeset cells, and its three forms: text, HTML and LaTeX."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scalerel.figures.typeset import Text, words

BLANK = Text("–", "–", "--")
Cells = Sequence[Text | str]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: Text
    header: Cells
    rows: Sequence[Cells]
    keys: int = 1
    """How many columns at the left name the row. They are repeated when a wide table is split."""
    most_columns: int = 6
    """How many of the others fit across a page."""
    words: tuple[int, ...] = ()
    """Other columns that hold words, and are set flush left like the keys."""

    def _is_left(self, column: int) -> bool:
        return column < self.keys or column in self.words

    def text(self) -> str:
        lines = [[words(cell).plain for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        return "\n".join(
            "  ".join(
                cell.ljust(width) if self._is_left(column) else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )

    def html(self) -> str:
        def row(cells: Cells, tag: str) -> str:
            kinds = ("words" if self._is_left(column) else "number" for column in range(len(cells)))
            inner = "".join(
                f'<{tag} class="{kind}">{words(cell).html}</{tag}>'
                for kind, cell in zip(kinds, cells, strict=True)
            )
            return f"<tr>{inner}</tr>"

        body = "\n".join(row(cells, "td") for cells in self.rows)
        return f"<table><thead>{row(self.header, 'th')}</thead>\n<tbody>{body}</tbody></table>"

    def parts(self) -> Iterator["Table"]:
        """Tables of the same rows, with the columns shared evenly among as few as fit a page."""
        count = len(self.header) - self.keys
        if count <= self.most_columns:
            yield self
            return
        size = math.ceil(count / math.ceil(count / self.most_columns))
        for start in range(self.keys, len(self.header), size):
            header, *rows = (
                [*row[: self.keys], *row[start : start + size]] for row in (self.header, *self.rows)
            )
            yield replace(
                self, header=header, rows=[row for row in rows if any(words(c).plain for c in row)]
            )

    def tabular(self) -> list[str]:
        """The lines of a LaTeX tabular that needs no package."""
        header, *rows = (
            " & ".join(words(cell).latex for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        alignment = "".join("l" if self._is_left(i) else "c" for i in range(len(self.header)))
        opening = rf"\begin{{tabular}}{{{alignment}}}"
        return [opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
