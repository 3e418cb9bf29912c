"""What goes into a quiz's step and what comes out. Plain data."""

from pydantic import BaseModel


class QuizRequest(BaseModel, frozen=True):
    pass


class Posed(BaseModel, frozen=True):
    pass
