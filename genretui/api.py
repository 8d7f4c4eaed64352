"""The Python interface: the names that `docs/python.md` shows. No other module imports this one."""

from genretui.actions.crawling.crawler import crawl
from genretui.actions.data_export import export_data
from genretui.actions.edits import accept
from genretui.actions.extraction import extract_files
from genretui.analysis.analysis import Analysis
from genretui.analysis.estimator import Classifier
from genretui.analysis.model_files import SavedModel, load_model, train
from genretui.analysis.reporting import build_report
from genretui.core.errors import GenretuiError
from genretui.core.settings import CrawlSettings, Settings, TextOptions, TrainOptions
from genretui.importing.dump import dump
from genretui.importing.importer import import_paths, library_from
from genretui.library.backup import backup
from genretui.library.store import Library, default_library_path

__all__ = [
    "Analysis",
    "Classifier",
    "CrawlSettings",
    "GenretuiError",
    "Library",
    "SavedModel",
    "Settings",
    "TextOptions",
    "TrainOptions",
    "accept",
    "backup",
    "build_report",
    "crawl",
    "default_library_path",
    "dump",
    "export_data",
    "extract_files",
    "import_paths",
    "library_from",
    "load_model",
    "train",
]
