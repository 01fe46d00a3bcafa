"""Parsed catalogues and unpacked results. Neither ever changes, so recent ones are kept."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from scalerel.app.storage.catalogues import CatalogueStore, Upload
from scalerel.app.storage.jobs import JobStore
from scalerel.catalogue import Catalogue, read
from scalerel.result import Result

T = TypeVar("T")
_MEGABYTE = 2**20


def remember(load: Callable[[Any], tuple[T, int]], megabytes: int) -> Callable[[Any], T]:
    """Cache `load`, which gives a value and its size in bytes. Threads share one loading."""
    budget = megabytes * _MEGABYTE
    cache: LRUCache = LRUCache(budget, lambda entry: min(max(entry[1], _MEGABYTE), budget))
    sized = cached(cache, condition=threading.Condition())(load)
    return lambda key: sized(key)[0]


def parse(upload: Upload) -> Catalogue:
    return read(upload.content, name=upload.filename, table=upload.table, readme=upload.readme)


class Loader:
    def __init__(self, catalogues: CatalogueStore, jobs: JobStore) -> None:
        self._catalogues = catalogues
        self._jobs = jobs
        self._just_parsed: dict[str, Catalogue] = {}
        self.catalogue = remember(self._load_catalogue, 256)
        self.result = remember(self._load_result, 512)

    def keep(self, identifier: str, catalogue: Catalogue) -> None:
        """Spare a new upload its second parsing."""
        self._just_parsed[identifier] = catalogue
        self.catalogue(identifier)

    def _load_catalogue(self, identifier: str) -> tuple[Catalogue, int]:
        catalogue = self._just_parsed.pop(identifier, None)
        if catalogue is None:
            catalogue = parse(self._catalogues.upload(identifier))
        return catalogue, 40 * catalogue.rows * len(catalogue.names)

    def _load_result(self, identifier: str) -> tuple[Result, int]:
        packed = self._jobs.output(identifier)
        return Result.unpack(packed), len(packed)
