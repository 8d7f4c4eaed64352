"""Forms made from the options' declarations. What they set never changes what a command prints."""

from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from genretui.core.options import Option
from genretui.core.settings import (
    DEFAULT_MODELS,
    LINEAR_MODELS,
    CrawlSettings,
    Settings,
    TextOptions,
    TrainOptions,
    checked_models,
)
from genretui.ui.dialogs.form import Field, Form, Values
from genretui.ui.keys import Bindings, key
from genretui.ui.workers.jobs import try_settings

MODELS = Option(
    "Models",
    "Any of knnK, nb, auto, perceptron, softmax and sigmoid.",
    ", ".join(DEFAULT_MODELS),
    name="models",
)


class OptionsForm(Form):
    BINDINGS: ClassVar[Bindings] = [key("ctrl+r", "reset", "Back to the defaults", "Defaults")]

    def fields(
        self, options: Iterable[Option], section: str = "", defaults: Mapping[str, object] = {}
    ) -> list[Field]:
        """`defaults` are the values that blanks stand for, where the declarations cannot know."""
        fields = [
            Field(
                option.name,
                option.label,
                self.app.preferences.options.get(option.name, ""),
                str(defaults.get(option.name) or option.placeholder),
                option.help,
                ("no" if option.default else "yes",) if option.kind is bool else option.choices,
            )
            for option in options
            if option.in_form
        ]
        return [replace(fields[0], section=section), *fields[1:]]

    def action_reset(self) -> None:
        for editor in self.editors.values():
            editor.value = ""


class CrawlOptions(OptionsForm):
    def __init__(self) -> None:
        fields = self.fields(CrawlSettings.options(), defaults=self.app.crawler.defaults.values())
        super().__init__("Crawl options", fields, self.app.set_options)


class AnalysisOptions(OptionsForm):
    def __init__(self) -> None:
        method = {"method": f"{self.app.library.method}, as set for the library"}
        fields = [
            *self.fields((MODELS, *Settings.options(nested=False)), "Evaluation", method),
            *self.fields(TextOptions.options(), "Text"),
            *self.fields(TrainOptions.options(), "Linear models"),
        ]
        super().__init__("Options", fields, self._check)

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
