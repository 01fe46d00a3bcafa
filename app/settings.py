"""The settings, each read from an environment variable that starts with SCALEREL_."""

import secrets
from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from scalerel.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SCALEREL_", env_ignore_empty=True)

    home: Path = user_data_path("scalerel", appauthor=False)
    token: SecretStr | None = None
    database_url: str | None = Field(None, pattern=r"^(postgres(ql(\+psycopg)?)?|sqlite)://")
    broker_url: str | None = Field(None, pattern=r"^rediss?://")
    time_limit: float = Field(3600, gt=0)
    """Seconds that one job may run."""
    lease: float = Field(20, ge=1)
    """Seconds without a heartbeat after which a worker counts as dead."""
    attempts: int = Field(4, ge=1)
    """How many workers may die on one job before it fails."""
    max_queued: int = Field(5000, ge=1)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @classmethod
    def load(cls) -> Self:
        """Read the environment, and make the data folder if it is new."""
        try:
            settings = cls()
        except ValidationError as invalid:
            # The value is left out, since it may hold a password.
            problem = invalid.errors()[0]
            name = f"SCALEREL_{problem['loc'][0]}".upper()
            raise InputError(f"The setting {name} is wrong. {problem['msg']}.") from None
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise settings.unusable_home(error) from None
        return settings

    def unusable_home(self, error: OSError) -> InputError:
        return InputError(
            f"The data folder {self.home} cannot be used: {error.strerror}. "
            "Mend that, or set SCALEREL_HOME to another folder."
        )

    def private_file(self, name: str) -> Path:
        """A file in the data folder, which only its owner can read."""
        path = self.home / name
        try:
            # Closing any descriptor of a file drops the locks that SQLite holds on it.
            if not path.exists():
                path.touch(mode=0o600)
            path.chmod(0o600)
        except OSError as error:
            raise self.unusable_home(error) from None
        return path

    def access_token(self) -> str:
        """The token that is set, or else one that is made once and kept."""
        if self.token is not None:
            return self.token.get_secret_value()
        path = self.private_file("token")
        if not path.read_text().strip():
            try:
                path.write_text(secrets.token_hex(24))
            except OSError as error:
                raise self.unusable_home(error) from None
        return path.read_text().strip()
