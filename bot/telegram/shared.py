from dataclasses import dataclass

from telegram import Bot

from bot.metrics import Metrics
from bot.settings import Settings
from kb.database import Database


@dataclass(frozen=True)
class Shared:
    """What every part of the Telegram front end works with."""

    bot: Bot
    database: Database
    settings: Settings
    metrics: Metrics
    process: int  # this one's number among its peers, with which it claims rows
