"""The files that commands are given: catalogues, saved results and output folders."""

import tempfile
import zipfile
from argparse import Namespace
from pathlib import Path

from scalerel.catalogue import Catalogue, read
from scalerel.errors import InputError
from scalerel.result import Result


def read_catalogue(options: Namespace) -> Catalogue:
    return read(options.file, table=options.table, readme=options.readme)


def read_results(path: Path) -> list[Result]:
    """The fit saved in a file or a folder, or all the fits of a saved comparison."""
    from scalerel.exports.folders import saved_fits

    files = saved_fits(path) if path.is_dir() else [path]
    try:
        if results := [Result.unpack(file.read_bytes()) for file in files]:
            return results
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        pass
    raise InputError(
        f"{path} holds no saved result. `scalerel fit FILE --out DIR` saves one as DIR/result.npz."
    )


def read_result(path: Path) -> Result:
    from scalerel.exports.folders import saved_fits

    first, *others = read_results(path)
    if others:
        folders = [str(file.parent) for file in saved_fits(path)]
        raise InputError(f"{path} holds {len(folders)} fits. Name one of them.", choices=folders)
    return first


def check_writable(folder: Path | None) -> None:
    """Before the work, and not after it."""
    if folder is not None:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
