"""Results as tables, data files, images and reports."""

from scalerel.exports.files import Export, comparison_exports, excluded_csv, fit_exports
from scalerel.exports.folders import save, save_figure
from scalerel.exports.parameters import parameter_rows
from scalerel.exports.scripts import recipes
from scalerel.exports.summaries import html_summary, text_summary

__all__ = [
    "Export",
    "comparison_exports",
    "excluded_csv",
    "fit_exports",
    "html_summary",
    "parameter_rows",
    "recipes",
    "save",
    "save_figure",
    "text_summary",
]
