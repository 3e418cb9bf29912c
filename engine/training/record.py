"""A trained generator's folder. Only loading its weights imports torch."""

from pathlib import Path

from pydantic import BaseModel

from engine.evaluation.files import read_json
from engine.training.tasks import Setup, Writer
from kb.errors import UserError

RECORD = "generator.json"


class Record(BaseModel):
    """How a folder's model was trained."""

    setup: Setup
    base: str
    examples: int = 0
    epochs: float = 0
    minutes: float = 0
    cpu_minutes: float = 0
    validation_loss: float | None = None


def read_record(folder: Path) -> Record:
    folder = folder.expanduser()
    if not (folder / RECORD).is_file():
        raise UserError(f"{folder} is not a folder that `twinsay train` wrote.")
    return read_json(folder / RECORD, Record, "a trained generator's record")


def load_writer(folder: Path) -> Writer:
    setup = read_record(folder).setup
    from engine.training.generator import Generator

    return Generator(str(folder.expanduser()), setup)
