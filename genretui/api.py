"""The Python interface. Each name is imported on first use, so light commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genretui.core.errors import GenretuiError
    from genretui.core.settings import CrawlSettings, Settings, TextOptions, TrainOptions
    from genretui.library.dump import dump
    from genretui.library.importing import import_paths, library_from
    from genretui.library.store import Library, default_library_path
    from genretui.library.undo import Undo
    from genretui.pipeline.analysis import Analysis
    from genretui.pipeline.background.crew import Background
    from genretui.pipeline.background.edits import Edits
    from genretui.pipeline.background.jobs import Answer, Jobs
    from genretui.pipeline.background.worker import Worker
    from genretui.pipeline.crawling import (
        ambiguities,
        crawl,
        leaves_loopback,
        not_found,
        settle,
        twins,
    )
    from genretui.pipeline.estimator import Classifier
    from genretui.pipeline.extraction import extract_files
    from genretui.pipeline.model_files import SavedModel, load_model, train
    from genretui.pipeline.outsiders import read_artists, read_outsiders
    from genretui.pipeline.reporting import build_report
    from genretui.pipeline.tagging import accept

_HOMES = {
    "core.errors": ("GenretuiError",),
    "core.settings": ("CrawlSettings", "Settings", "TextOptions", "TrainOptions"),
    "library.dump": ("dump",),
    "library.importing": ("import_paths", "library_from"),
    "library.store": ("Library", "default_library_path"),
    "library.undo": ("Undo",),
    "pipeline.analysis": ("Analysis",),
    "pipeline.background.crew": ("Background",),
    "pipeline.crawling": (
        "ambiguities",
        "crawl",
        "leaves_loopback",
        "not_found",
        "settle",
        "twins",
    ),
    "pipeline.background.edits": ("Edits",),
    "pipeline.background.jobs": ("Answer", "Jobs"),
    "pipeline.background.worker": ("Worker",),
    "pipeline.estimator": ("Classifier",),
    "pipeline.extraction": ("extract_files",),
    "pipeline.model_files": ("SavedModel", "load_model", "train"),
    "pipeline.outsiders": ("read_artists", "read_outsiders"),
    "pipeline.tagging": ("accept",),
    "pipeline.reporting": ("build_report",),
}

__all__ = [
    "Analysis",
    "Answer",
    "Background",
    "Classifier",
    "CrawlSettings",
    "Edits",
    "GenretuiError",
    "Jobs",
    "Library",
    "SavedModel",
    "Settings",
    "TextOptions",
    "TrainOptions",
    "Undo",
    "Worker",
    "accept",
    "ambiguities",
    "build_report",
    "crawl",
    "default_library_path",
    "dump",
    "extract_files",
    "import_paths",
    "leaves_loopback",
    "library_from",
    "load_model",
    "not_found",
    "read_artists",
    "read_outsiders",
    "settle",
    "train",
    "twins",
]

if not TYPE_CHECKING:  # Hidden from type checkers, so that they catch a misspelt name.

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"genretui.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
