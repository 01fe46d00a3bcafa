"""From a file as an astronomer has it to the measurements that are fitted."""

from scalerel.catalogue.inspection import Inspection, inspect
from scalerel.catalogue.mapping.resolution import resolve_columns
from scalerel.catalogue.measurements import Measured, Measurements, measure
from scalerel.catalogue.previews import Preview, preview
from scalerel.catalogue.reading import read
from scalerel.catalogue.side_tables import read_band_table, read_completeness, read_new_objects
from scalerel.catalogue.table import Catalogue
from scalerel.catalogue.units import canonical, parse_unit

__all__ = [
    "Catalogue",
    "Inspection",
    "Measured",
    "Measurements",
    "Preview",
    "canonical",
    "inspect",
    "measure",
    "parse_unit",
    "preview",
    "read",
    "read_band_table",
    "read_completeness",
    "read_new_objects",
    "resolve_columns",
]
