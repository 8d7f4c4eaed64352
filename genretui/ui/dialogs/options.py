"""Forms made from the options' declarations. What they set never changes what a command prints."""

from collections.abc import Awaitable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import ClassVar

from genretui.core.errors import OptionError
from genretui.core.options import Option
from genretui.core.settings import (
    DEFAULT_MODELS,
    LINEAR_MODELS,
    MODEL_KINDS,
    CrawlSettings,
    Settings,
    TextOptions,
    TrainOptions,
    checked_models,
)
from genretui.ui.dialogs.form import Field, Form, Values
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import spawn
from genretui.ui.workers.jobs import training_defaults, try_settings

MODELS = Option(
    "Models",
    f"Any of knnK, {', '.join(name for name in MODEL_KINDS if name != 'knn')}.",
    ", ".join(DEFAULT_MODELS),
    name="models",
)

_IN_FULL = {
    "folds": "leave-one-out; 10 for linear models",
    "stop_words": "none; nb drops the 200 most frequent",
    "numbers": "keep; nb drops them",
    "delay": "1 second; a third for Wikipedia",
}
"""What a blank stands for, where that differs by model or by host."""


def _choices(option: Option) -> tuple[str, ...]:
    if option.name == "stem":
        import Stemmer

        return ("porter", "english", *Stemmer.algorithms())
    if option.name == "lemmas":
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return ("en", *sorted(SUPPORTED_LANGUAGES))
    return ("no" if option.default else "yes",) if option.kind is bool else option.choices


def field_for(option: Option, typed: str, default: object = None) -> Field:
    blank = str(default or _IN_FULL.get(option.name, option.placeholder))
    return Field(option.name, option.label, typed, blank, option.help, _choices(option))


class OptionsForm(Form):
    BINDINGS: ClassVar[Bindings] = [key("ctrl+r", "reset", "Back to the defaults", "Defaults")]

    _defaults_for: object = None

    def fields(
        self, options: Iterable[Option], section: str = "", defaults: Mapping[str, object] = {}
    ) -> list[Field]:
        """`defaults` are the values that blanks stand for, where the declarations cannot know."""
        typed = self.app.preferences.options
        fields = [
            field_for(option, typed.get(option.name, ""), defaults.get(option.name))
            for option in options
            if option.in_form
        ]
        return [replace(fields[0], section=section), *fields[1:]]

    def show_training_defaults(self, model: str) -> None:
        """They depend on the model and on each other, so a worker says what they come to."""
        with suppress(OptionError):
            options = TrainOptions().parsed(self.values)
            if self._defaults_for == (model, options):
                return
            self._defaults_for = model, options

            async def show() -> None:
                job = partial(training_defaults, model=model, options=options)
                with suppress(OptionError):
                    defaults = await self.app.neighbours.worker.run(job)
                    for name, value in defaults.items():
                        self.editors[name].set_blank(value)

            spawn(self, show, replacing="defaults")

    def action_reset(self) -> None:
        for editor in self.editors.values():
            editor.value = ""


class CrawlOptions(OptionsForm):
    def __init__(self) -> None:
        fields = self.fields(CrawlSettings.options(), defaults=self.app.crawler.defaults.values())
        super().__init__("Crawl options", fields, self.app.set_options)


class AnalysisOptions(OptionsForm):
    def __init__(self) -> None:
        self._linear = next((x for x in self.app.models.names if x in LINEAR_MODELS), "softmax")
        method = {"method": f"{self.app.library.method}, as set for the library"}
        fields = [
            *self.fields((MODELS, *Settings.options(nested=False)), "Evaluation", method),
            *self.fields(TextOptions.options(), "Text"),
            *self.fields(
                TrainOptions.options(), f"Linear models, with the defaults of {self._linear}"
            ),
        ]
        super().__init__("Options", fields, self._check)

    def changed(self) -> None:
        self.show_training_defaults(self._linear)

    def _check(self, values: Values) -> Awaitable[None] | None:
        """Some values are known to work only once they have been tried."""
        typed, old = self.app.preferences.options_with(values), self.app.models.settings
        settings, models = Settings().parsed(typed), checked_models(typed.get("models", ""))
        if settings in (old, Settings()):
            self.app.set_options(values)
            return None
        linear = [model for model in models if model in LINEAR_MODELS] or ["softmax"]
        to_train = linear if settings.training != old.training else []

        async def try_and_save() -> None:
            await self.app.pool.run_alone(lambda context: try_settings(context, settings, to_train))
            self.app.set_options(values)

        return try_and_save()
