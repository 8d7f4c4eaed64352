import pytest

from genretui.core.errors import OptionError
from genretui.core.settings import CrawlSettings, Settings, TextOptions, TrainOptions
from tests.helpers import run


@pytest.mark.parametrize(("command", "record"), [("evaluate", Settings), ("crawl", CrawlSettings)])
def test_every_declared_option_is_a_flag(command, record):
    shown = run(command, "--help").stdout.replace(",", " ").split()
    assert {option.flag for option in record.options()} <= set(shown)


def test_what_is_typed_becomes_settings():
    typed = {"stem": " porter", "min_df": "2", "rate": "0.5", "multi_label": "yes", "seed": " "}
    settings = Settings().parsed(typed)
    assert settings == Settings(
        text=TextOptions(stem="porter", min_df=2), training=TrainOptions(rate=0.5), multi_label=True
    )
    assert settings.changed() == {"stem": "porter", "min_df": 2, "rate": 0.5, "multi_label": True}


@pytest.mark.parametrize(
    ("name", "value"),
    [("word_ngrams", 6), ("min_df", 1.5), ("rate", "nan"), ("penalty", "inf"), ("folds", 1)],
)
def test_a_bound_holds_in_the_form_the_command_and_python(name, value):
    with pytest.raises(OptionError):
        Settings().parsed({name: str(value)})
    with pytest.raises(OptionError):
        Settings().updated({name: float(value)})
    flag = "--" + name.replace("_", "-")
    assert flag in run("evaluate", flag, value, status=2).stderr
