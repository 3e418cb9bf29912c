"""The bot's own words. The engine words the answers."""

from dataclasses import dataclass

from engine.dialogue import Language


@dataclass(frozen=True)
class Words:
    commands: dict[str, str]
    introduction: str
    logged: str
    new_conversation: str
    ask_how: str
    nothing_to_cancel: str
    unknown_command: str
    text_only: str
    apology: str

    private: str
    bad_invitation: str
    now_owner: str
    now_member: str
    owner_only: str
    invitation: str
    group_admitted: str

    why: str
    facts_used: str
    fact: str
    source: str
    took_to_mean: str
    took_as_subject: str
    no_facts: str
    nothing_to_explain: str
    rated: str
    stale_button: str
    choose_by_number: str


WORDS: dict[Language, Words] = {
    "en": Words(
        commands={
            "start": "Say hello",
            "ask": "Ask a question (for groups)",
            "why": "Show the facts behind my last answer",
            "new": "Start a new conversation",
            "quiz": "Play a quiz, as in /quiz Marie Curie",
            "choices": "Play a quiz with choices, or switch to them",
            "hint": "Get a hint",
            "skip": "Skip this question",
            "stop": "End the quiz",
            "appeal": "Say that your answer was right",
            "review": "Go over what you missed",
            "stats": "Your quiz results",
            "leaderboard": "This group's best players",
            "remind": "Set a daily reminder to review",
            "anki": "Export your questions to Anki",
            "cancel": "Stop the answer that I am writing",
            "invite": "Let a person or this group in (owner only)",
            "export": "Get a copy of your data",
            "forget": "Erase your data",
            "help": "What I can do",
        },
        introduction=(
            "I answer questions from my knowledge base, in English or Chinese, and say so when I don't know. "
            "Ask about something by name, then follow up as you would with a person."
        ),
        logged="Conversations with me are logged, and whoever runs this bot can read them.",
        new_conversation="New conversation. What would you like to know?",
        ask_how="What would you like to know? Reply to this message, or put your question after /ask.",
        nothing_to_cancel="Nothing to cancel.",
        unknown_command="I don't know that command. /help lists the ones I do.",
        text_only="I can only read text. Type your question and I'll look it up.",
        apology="Sorry, something went wrong and I couldn't answer that. Please try again.",
        private="This bot is private. Ask its owner for an invitation link.",
        bad_invitation="That link has expired or was already used. Ask for a new one.",
        now_owner="You now own this bot. /invite lets others in.",
        now_member="Welcome, you're in.",
        owner_only="Only my owner can invite people, from their own Telegram account.",
        invitation="This link admits one person within {days} days:\n{link}\n\nTo admit a group, send /invite there.",
        group_admitted="Everyone in this group can talk to me now. Use /ask, or reply to one of my messages.",
        why="Why?",
        facts_used="What I used:",
        fact="• {subject} — {property}: {value}",
        source="Source: {source}",
        took_to_mean="I took “{word}” to mean {entity}.",
        took_as_subject="I took the question to be about {entity}.",
        no_facts="That reply used no facts from my knowledge base.",
        nothing_to_explain="I haven't answered anything in this conversation yet.",
        rated="Thanks, noted.",
        stale_button="That button no longer works.",
        choose_by_number="Type a number to choose.",
    ),
    "zh": Words(
        commands={
            "start": "打个招呼",
            "ask": "提问（用于群组）",
            "why": "查看上一个回答的依据",
            "new": "开始新的对话",
            "quiz": "开始测验，如 /quiz 化学元素",
            "choices": "开始选择题测验，或切换题型",
            "hint": "获取提示",
            "skip": "跳过这道题",
            "stop": "结束测验",
            "appeal": "申诉：我答对了",
            "review": "复习答错的题",
            "stats": "你的测验成绩",
            "leaderboard": "本群排行榜",
            "remind": "设置每日复习提醒",
            "anki": "把题目导出到 Anki",
            "cancel": "停止正在生成的回答",
            "invite": "邀请他人或本群（仅限所有者）",
            "export": "获取你的数据副本",
            "forget": "删除你的数据",
            "help": "我能做什么",
        },
        introduction="我根据知识库用中文或英文回答问题，不知道时会直说。先说出你想了解的名称，之后可以像聊天一样追问。",
        logged="与我的对话会被记录，机器人的运营者可以查看。",
        new_conversation="新的对话开始了。你想了解什么？",
        ask_how="你想了解什么？请回复这条消息，或把问题写在 /ask 后面。",
        nothing_to_cancel="没有可以取消的内容。",
        unknown_command="我不认识这个命令。发送 /help 查看可用的命令。",
        text_only="我只能读懂文字。请把问题打出来，我来查一查。",
        apology="抱歉，出了点问题，没能回答。请再试一次。",
        private="这是一个私人机器人。请向所有者索取邀请链接。",
        bad_invitation="这个链接已过期或已被使用。请索取新的链接。",
        now_owner="你现在是这个机器人的所有者。用 /invite 可以邀请其他人。",
        now_member="欢迎加入。",
        owner_only="只有所有者本人的 Telegram 账号才能发出邀请。",
        invitation="此链接可邀请一个人，{days} 天内有效：\n{link}\n\n要邀请群组，请在群里发送 /invite。",
        group_admitted="本群所有人现在都可以向我提问了。请使用 /ask，或回复我的消息。",
        why="为什么？",
        facts_used="我的依据：",
        fact="• {subject} — {property}：{value}",
        source="来源：{source}",
        took_to_mean="我把“{word}”理解为{entity}。",
        took_as_subject="我认为这个问题问的是{entity}。",
        no_facts="这条回复没有用到知识库中的事实。",
        nothing_to_explain="这次对话中我还没有回答过问题。",
        rated="谢谢，已记录。",
        stale_button="这个按钮已失效。",
        choose_by_number="请输入序号进行选择。",
    ),
}
