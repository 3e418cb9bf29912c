"""Configuration, from the environment or `.env`. Flags override both."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from kb.errors import UserError
from kb.wikimedia.hosts import Hosts


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TWINSAY_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    home: Path = Field(default_factory=lambda: user_data_path("twinsay"))
    database_url: SecretStr | None = None
    telegram_token: SecretStr | None = None
    telegram_api: str = "https://api.telegram.org"
    telegram_sends_per_second: float = Field(default=30, gt=0, allow_inf_nan=False)
    webhook_url: str | None = None
    webhook_secret: SecretStr | None = None
    access: Literal["invite", "open"] = "invite"
    model: str | None = None
    decoding: Literal["counterfactual", "paper", "plain", "cad", "adacad"] = "counterfactual"
    quiz_generator: Path | None = None
    questions_at_once: int = Field(default=32, ge=1)
    voice_model: str = "openai/whisper-small"
    engine_url: str | None = Field(default=None, pattern=r"^https?://.+")
    engine_secret: SecretStr | None = None
    log_format: Literal["auto", "text", "json"] = "auto"
    console_host: str = "127.0.0.1"
    console_port: int = Field(default=8470, ge=0, le=65535)
    console_url: str | None = None
    contact: str | None = None
    wikidata_api: str = "https://www.wikidata.org/w/api.php"
    wikipedia_api: str = "https://{language}.wikipedia.org/w/api.php"

    @field_validator("webhook_url")
    @classmethod
    def _has_a_path(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^/\s]+/[\w./-]*[\w-]", url, re.ASCII):
            raise ValueError("give an address with a path, such as https://bot.example.org/telegram")
        return url

    @field_validator("webhook_secret", "engine_secret")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[\w-]{16,256}", secret.get_secret_value(), re.ASCII):
            raise ValueError("use 16 to 256 letters, digits, _ or -, as from `openssl rand -hex 24`")
        return secret

    @property
    def hears_voice(self) -> bool:
        return self.voice_model != "off" and find_spec("av") is not None

    @property
    def wikimedia(self) -> Hosts:
        return Hosts(self.wikidata_api, self.wikipedia_api, self.contact)


def load_settings(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(
            f"TWINSAY_{str(problem['loc'][0]).upper()}: {problem['msg'].removeprefix('Value error, ')}."
        ) from None
