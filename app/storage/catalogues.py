"""Uploaded files, and what is remembered about them."""

import hashlib
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Engine, Row, delete, exists, insert, or_, select, update

from scalerel.app.problems import ConflictError, NotFoundError
from scalerel.app.storage.database import upsert
from scalerel.app.storage.listing import Listing
from scalerel.app.storage.tables import batches, catalogues, files, jobs, new_id, uses


class Upload(NamedTuple):
    filename: str
    content: bytes
    readme: bytes | None = None
    table: int | str | None = None


class CatalogueStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, upload: Upload, *, rows: int, simulated: bool) -> str:
        """The same bytes are kept once, however often they are uploaded."""
        identifier = new_id()
        hashes = {}
        with self._engine.begin() as connection:
            for column, content in (("file", upload.content), ("readme", upload.readme)):
                if content is not None:
                    hashes[column] = hashlib.sha256(content).hexdigest()
                    file = {"sha256": hashes[column], "content": content}
                    connection.execute(upsert(self._engine, files).on_conflict_do_nothing(), file)
            catalogue = insert(catalogues).values(
                id=identifier,
                name=upload.filename,
                created=time.time(),
                filename=upload.filename,
                table=upload.table,
                rows=rows,
                simulated=simulated,
                mappings={},
                **hashes,
            )
            connection.execute(catalogue)
        return identifier

    def get(self, identifier: str) -> Row:
        with self._engine.connect() as connection:
            row = connection.execute(select(catalogues).filter_by(id=identifier)).first()
        if row is None:
            raise NotFoundError.of("catalogue", identifier)
        return row

    def find(self, listing: Listing) -> Sequence[Row]:
        query = listing.apply(select(catalogues), catalogues, catalogues.c.filename)
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def upload(self, identifier: str) -> Upload:
        readmes = files.alias()
        query = (
            select(catalogues.c.filename, files.c.content, readmes.c.content, catalogues.c.table)
            .join_from(catalogues, files, catalogues.c.file == files.c.sha256)
            .outerjoin(readmes, catalogues.c.readme == readmes.c.sha256)
            .where(catalogues.c.id == identifier)
        )
        with self._engine.connect() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFoundError.of("catalogue", identifier)
        return Upload(*row)

    def change(self, identifier: str, **values: Any) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(catalogues).filter_by(id=identifier).values(**values))

    def delete(self, identifier: str, *, cascade: bool) -> None:
        catalogue = self.get(identifier)
        its_jobs = select(jobs.c.id).filter_by(catalogue_id=identifier)
        with self._engine.begin() as connection:
            if cascade:
                users = batches.c.id.in_(select(uses.c.batch_id).where(uses.c.job_id.in_(its_jobs)))
                connection.execute(delete(batches).where(users))
                connection.execute(delete(batches).filter_by(catalogue_id=identifier))
                connection.execute(delete(jobs).filter_by(catalogue_id=identifier))
            elif connection.scalar(its_jobs.limit(1)):
                raise ConflictError(
                    "This catalogue has fits. Delete them first, or add ?cascade=true to stop "
                    "and delete them with it."
                )
            connection.execute(delete(catalogues).filter_by(id=identifier))
            sha256 = files.c.sha256
            needed = exists().where(or_(catalogues.c.file == sha256, catalogues.c.readme == sha256))
            its_files = sha256.in_([catalogue.file, catalogue.readme])
            connection.execute(delete(files).where(its_files, ~needed))
