import re

import pytest

from bot.settings import Settings, load_settings
from kb.errors import UserError
from scripts.write_reference import PAGE, current_page


def test_every_setting_is_documented_with_its_default_and_no_other():
    rows = dict(re.findall(r"^\| `TWINSAY_(\w+)` \|([^|]*)\|", PAGE.read_text(encoding="utf-8"), re.MULTILINE))
    assert set(rows) == {name.upper() for name in Settings.model_fields}
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, str | int):
            assert f"`{field.default}`" in rows[name.upper()]


def test_every_command_is_documented():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "run python -m scripts.write_reference"


@pytest.mark.parametrize(
    "wrong",
    [{"webhook_url": "https://example.org"}, {"engine_secret": "hunter2"}, {"telegram_sends_per_second": "0"}],
)
def test_a_wrong_setting_is_named_and_not_quoted(wrong):
    ((name, value),) = wrong.items()
    with pytest.raises(UserError, match=f"^TWINSAY_{name.upper()}: ") as raised:
        load_settings(**wrong)
    assert f"'{value}'" not in str(raised.value)
