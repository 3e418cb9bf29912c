from apscheduler.schedulers.base import BaseScheduler

from kb.database import Database


def schedule(scheduler: BaseScheduler, database: Database) -> None:
    pass
