"""The engine's own words: all that it says without the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from babel.lists import format_list

from engine.dialogue import Language


@dataclass(frozen=True)
class Phrases:
    language: Language
    space: str
    stop: str
    fact: str
    fact_by_verb: str
    fact_of_one: str
    fact_backwards: str
    examples: str
    described: str
    more: str
    count: str
    none_known: str
    listed_as: str
    with_value: str
    yes: str
    no: str
    unconfirmed: str
    lacks_fact: str
    knows_instead: str
    lacks_entity: str
    lacks_subject: str
    nothing_more: str
    which: str
    did_you_mean: str
    nearest_note: str
    ask: str
    ask_with_preposition: str  # for a property such as "named after"
    ask_backwards: str
    cannot_compare: str
    died_aged: str
    comparisons: dict[str, str]
    extremes: dict[str, str]
    small_talk: dict[str, str]

    def listed(self, items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
        return format_list(list(items), style, locale="en_GB" if self.language == "en" else self.language)

    def question(self, text: str) -> str:
        return text + self.ask[-1]

    def sentence(self, text: str) -> str:
        return text if text.rstrip('"”）)').endswith((*".!?。！？…",)) else text + self.stop


PHRASES: dict[Language, Phrases] = {
    "en": Phrases(
        language="en",
        space=" ",
        stop=".",
        fact="{subject}'s {property}: {value}",
        fact_by_verb="{subject} — {property}: {value}",
        fact_of_one="The {property} of {subject} is {value}",
        fact_backwards="{value} is the {property} of {subject}",
        examples="{value}: {subject}",
        described="{entity}: {description}",
        more="{count} more",
        count="I know of {count:,}.",
        none_known="I know of none.",
        listed_as="listed as",
        with_value="{entity} ({value})",
        yes="Yes.",
        no="No.",
        unconfirmed="I can't confirm that. Here is what I have:",
        lacks_fact="I don't know that about {entity}.",
        knows_instead="You could ask me about: {properties}.",
        lacks_entity="I don't have anything on that in my knowledge base.",
        lacks_subject="I'm not sure who or what you mean. Could you give me the name?",
        nothing_more="That's all I know about {entity}.",
        cannot_compare="I don't have the figures to compare those two.",
        which="Do you mean {choices}?",
        did_you_mean="I'm not sure I have that. The closest I can answer is: {question}",
        nearest_note="I'm not sure I have that. The closest I have is under “{heading}”.",
        ask="What is the {property} of {entity}?",
        ask_with_preposition="What is {entity} {property}?",
        ask_backwards="What has {entity} as its {property}?",
        died_aged="{entity} died at the age of {age}.",
        extremes={
            "implied": "The {superlative} that I know of: {entities}.",
            "earliest": "The earliest {property} that I know of: {entities}.",
            "latest": "The latest {property} that I know of: {entities}.",
            "lowest": "The lowest {property} that I know of: {entities}.",
            "highest": "The highest {property} that I know of: {entities}.",
            "fewest": "The fewest that I know of: {entities}.",
            "most": "The most that I know of: {entities}.",
        },
        comparisons={
            "earlier": "{entity} has the earlier {property}.",
            "later": "{entity} has the later {property}.",
            "more": "{entity} has more.",
            "fewer": "{entity} has fewer.",
            "greater": "{entity} has the greater {property}.",
            "smaller": "{entity} has the smaller {property}.",
            "same": "They are the same, as far as I know.",
        },
        small_talk={
            "greeting": "Hello! Ask me a question, and I'll look it up in my knowledge base.",
            "thanks": "You're welcome!",
            "farewell": "Goodbye! Come back any time.",
            "wellbeing": "Doing well, thank you. What would you like to know?",
            "identity": "I'm Twinsay. I answer from a knowledge base, and tell you when it doesn't have the answer.",
            "complaint": "Sorry about that. Try asking in other words, with the full name.",
            "remark": "What would you like to know?",
        },
    ),
    "zh": Phrases(
        language="zh",
        space="",
        stop="。",
        fact="{subject}的{property}：{value}",
        fact_by_verb="{subject}——{property}：{value}",
        fact_of_one="{subject}的{property}是{value}",
        fact_backwards="{property}是{value}的有：{subject}",
        examples="{value}：{subject}",
        described="{entity}：{description}",
        more="另外{count}个",
        count="我知道的有{count}个。",
        none_known="我的资料里没有符合条件的。",
        listed_as="归类",
        with_value="{entity}（{value}）",
        yes="是的。",
        no="不是。",
        unconfirmed="这一点我无法确认。我查到的是：",
        lacks_fact="关于{entity}，我没有这方面的资料。",
        knows_instead="你可以问我：{properties}。",
        lacks_entity="我的知识库里没有这方面的资料。",
        lacks_subject="我不确定你指的是哪一个，能告诉我名字吗？",
        nothing_more="关于{entity}，我知道的就是这些了。",
        cannot_compare="我没有可以比较这两者的数据。",
        which="你指的是{choices}？",
        did_you_mean="我不确定有没有这方面的资料。最接近的问题是：{question}",
        nearest_note="我不确定有没有这方面的资料。最接近的内容在“{heading}”一节。",
        ask="{entity}的{property}是什么？",
        ask_with_preposition="{entity}的{property}是什么？",
        ask_backwards="哪个的{property}是{entity}？",
        died_aged="{entity}享年{age}岁。",
        extremes={
            "implied": "据我所知，{superlative}的是{entities}。",
            "earliest": "据我所知，{property}最早的是{entities}。",
            "latest": "据我所知，{property}最晚的是{entities}。",
            "lowest": "据我所知，{property}最低的是{entities}。",
            "highest": "据我所知，{property}最高的是{entities}。",
            "fewest": "据我所知，{property}最少的是{entities}。",
            "most": "据我所知，{property}最多的是{entities}。",
        },
        comparisons={
            "earlier": "{entity}的{property}更早。",
            "later": "{entity}的{property}更晚。",
            "more": "{entity}的{property}更多。",
            "fewer": "{entity}的{property}更少。",
            "greater": "{entity}的{property}更大。",
            "smaller": "{entity}的{property}更小。",
            "same": "据我所知，两者相同。",
        },
        small_talk={
            "greeting": "你好！有问题尽管问，我会在知识库里查。",
            "thanks": "不客气！",
            "farewell": "再见！欢迎随时再来。",
            "wellbeing": "我很好，谢谢。你想了解什么？",
            "identity": "我是Twinsay。我根据知识库回答问题，查不到的会如实告诉你。",
            "complaint": "抱歉。请换个说法，用全名再问一次。",
            "remark": "你还想了解什么？",
        },
    ),
}


def sentence_case(text: str) -> str:
    """ "gold" takes a capital, and "eBay" does not."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
