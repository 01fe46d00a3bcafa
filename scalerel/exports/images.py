"""Figures as PDF, SVG and PNG files at a journal's width, drawn by Chrome through Kaleido."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import plotly.graph_objects as go

from scalerel.errors import InputError

MEDIA_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png"}
PNG_DPI = 600
_CSS_DPI = 96


class NoChromeError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Figures are drawn as files by Chrome or Chromium, {cause}. Install one, "
            "or run kaleido_get_chrome, or set BROWSER_PATH. The dashboard saves SVG and PNG "
            "without it, and the HTML report has every figure."
        )


async def _render(jobs: Sequence[tuple[go.Figure, str]]) -> list[bytes]:
    from kaleido import Kaleido

    images = []
    # Kaleido would otherwise fetch MathJax from the internet.
    async with Kaleido(mathjax=False) as chrome:
        for figure, kind in jobs:
            spec = figure.to_dict()
            layout = spec["layout"]
            scale = layout["meta"]["print_scale"] * (PNG_DPI / _CSS_DPI if kind == "png" else 1)
            size = {"width": layout["width"], "height": layout["height"], "scale": scale}
            images.append(await chrome.calc_fig(spec, {"format": kind, **size}))
    return images


def render(jobs: Sequence[tuple[go.Figure, str]]) -> list[bytes]:
    """Each figure, made with `journal=True`, in its format. All share one start of Chrome."""
    from choreographer.errors import BrowserFailedError, ChromeNotFoundError

    try:
        # In a thread, because a notebook's own event loop may be running in this one.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: asyncio.run(_render(jobs))).result()
    except ChromeNotFoundError:
        raise NoChromeError("and neither was found") from None
    except BrowserFailedError as failure:
        raise NoChromeError("and the one that was found does not start") from failure
