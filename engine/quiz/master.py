from engine.answer.answerer import Planning
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Decoding
from engine.quiz.messages import Posed, QuizRequest


def pose(planning: Planning, model: ChatModel, decoding: Decoding, request: QuizRequest) -> Posed:
    raise NotImplementedError
