"""Configuration, from the environment or `.env`. Flags override both."""

from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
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
    access: Literal["invite", "open"] = "invite"
    model: str | None = None
    decoding: Literal["counterfactual", "paper", "plain", "cad", "adacad"] = "counterfactual"
    console_host: str = "127.0.0.1"
    console_port: int = Field(default=8470, ge=0, le=65535)
    console_url: str | None = None
    contact: str | None = None
    wikidata_api: str = "https://www.wikidata.org/w/api.php"
    wikipedia_api: str = "https://{language}.wikipedia.org/w/api.php"

    @property
    def wikimedia(self) -> Hosts:
        return Hosts(self.wikidata_api, self.wikipedia_api, self.contact)


def load_settings(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"TWINSAY_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None
