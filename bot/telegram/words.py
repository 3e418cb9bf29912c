"""What the bot says only on Telegram."""

from dataclasses import dataclass

from engine.dialogue import Language


@dataclass(frozen=True)
class Notices:
    cancelled: str
    busy: str
    not_ready: str
    joined: str
    mentions_hidden: str
    mentions_work: str
    not_admitted: str
    heard: str
    unheard: str
    voice_too_long: str
    file_too_large: str


NOTICES: dict[Language, Notices] = {
    "en": Notices(
        cancelled="Stopped.",
        busy="I'm busy with many questions. Yours is in the queue, so there's no need to resend it. /cancel drops it.",
        not_ready="I can't answer just yet. I have your question, and will answer it as soon as I can.",
        joined="Hello! To ask me something, use /ask@{name} or reply to one of my messages. I keep nothing else.",
        mentions_hidden="Telegram's privacy mode hides plain mentions from me, unless I am an admin here.",
        mentions_work="Mentioning @{name} works too.",
        not_admitted="I'm a private bot: until my owner sends /invite here, I answer only people who were invited.",
        heard="🎤 “{words}”",
        unheard="I couldn't make out any words in that. Try again, or type your question.",
        voice_too_long="I can listen for up to {seconds} seconds. Send a shorter message, or type your question.",
        file_too_large="The file is larger than Telegram lets me send. Ask whoever runs this bot for it.",
    ),
    "zh": Notices(
        cancelled="已停止。",
        busy="现在提问的人很多。你的问题已在排队，不必重发。发送 /cancel 可以取消。",
        not_ready="我暂时还无法回答。已收到你的问题，会尽快回答。",
        joined="大家好！要向我提问，请使用 /ask@{name}，或回复我的消息。其他消息我不会保存。",
        mentions_hidden="除非我是本群管理员，否则 Telegram 的隐私模式会让我看不到普通的 @ 提及。",
        mentions_work="也可以直接 @{name}。",
        not_admitted="我是私人机器人：在所有者于本群发送 /invite 之前，我只回答受邀的人。",
        heard="🎤 “{words}”",
        unheard="我没有听清。请再说一次，或把问题打出来。",
        voice_too_long="我最多能听 {seconds} 秒。请发一条短一些的语音，或把问题打出来。",
        file_too_large="文件超过了 Telegram 允许的大小。请向机器人的运营者索取。",
    ),
}
