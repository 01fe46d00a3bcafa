"""FITS tables."""

import io
from functools import partial

import numpy as np
from astropy.io import fits

from scalerel.catalogue.formats.arrays import array_columns
from scalerel.catalogue.limits import check_shape
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError

_BLOCK = 2880
_COSMOLOGY_KEYS = ("H0", "OM0", "OMEGA_M", "OMEGAM")


def _sheet(hdu: fits.BinTableHDU | fits.TableHDU) -> Sheet:
    header = hdu.header
    check_shape(header["NAXIS2"], header["TFIELDS"])
    columns = []
    for number, about in enumerate(hdu.columns, 1):
        if "P" in str(about.format) or "Q" in str(about.format):
            continue
        data = np.asarray(hdu.data.field(number - 1))
        stored = np.asarray(hdu.data)[about.name]
        mask: np.ndarray | bool = False
        if isinstance(hdu, fits.TableHDU):
            # astropy reads a blank number in an ASCII table as zero.
            mask = np.isin(np.strings.strip(stored), [b"", str(about.null).strip().encode()])
        elif isinstance(about.null, int):
            mask = stored == about.null
        comment = header.comments[f"TTYPE{number}"]
        columns += array_columns(
            about.name,
            data,
            mask,
            unit=str(about.unit or ""),
            description=str(
                header.get(f"TCOMM{number}") or ("" if "label for" in comment else comment)
            ),
            ucd=str(header.get(f"TUCD{number}") or header.get(f"TBUCD{number}") or ""),
        )
    caption = [f"{key} = {header[key]}" for key in _COSMOLOGY_KEYS if key in header]
    return Sheet(columns, "\n".join([*caption, *map(str, header.get("COMMENT", []))]))


def sheets(data: bytes) -> Sheets:
    hdus = fits.open(io.BytesIO(data), lazy_load_hdus=False, disable_image_compression=True)

    end = hdus[-1].fileinfo()["datLoc"] + hdus[-1].size
    if end > len(data) or data[end + -end % _BLOCK :].startswith(b"XTENSION"):
        raise InputError("The FITS file is cut short. Download or copy it again.")
    tables: Sheets = [
        (hdu.name or f"HDU {number}", partial(_sheet, hdu))
        for number, hdu in enumerate(hdus)
        if isinstance(hdu, fits.BinTableHDU | fits.TableHDU) and not hdu.header.get("ZIMAGE")
    ]
    if not tables:
        raise InputError("The FITS file holds no table, only images. Give a catalogue.")
    return tables
