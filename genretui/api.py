"""The Python interface. Each name is imported on first use, so light commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genretui.actions.crawling import crawl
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
    from genretui.library.history import Edit
    from genretui.library.store import Library, default_library_path

_HOMES = {
    "core.errors": ("GenretuiError",),
    "core.settings": ("CrawlSettings", "Settings", "TextOptions", "TrainOptions"),
    "importing.dump": ("dump",),
    "importing.importer": ("import_paths", "library_from"),
    "library.store": ("Library", "default_library_path"),
    "library.backup": ("backup",),
    "library.history": ("Edit",),
    "analysis.analysis": ("Analysis",),
    "actions.crawling": ("crawl",),
    "analysis.estimator": ("Classifier",),
    "actions.extraction": ("extract_files",),
    "analysis.model_files": ("SavedModel", "load_model", "train"),
    "actions.edits": ("accept",),
    "analysis.reporting": ("build_report",),
}

__all__ = [
    "Analysis",
    "Classifier",
    "CrawlSettings",
    "Edit",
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
    "extract_files",
    "import_paths",
    "library_from",
    "load_model",
    "train",
]

if not TYPE_CHECKING:  # Hidden from type checkers, so that they catch a misspelt name.

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"genretui.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
