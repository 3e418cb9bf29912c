"""What the quiz says around its questions."""

from dataclasses import dataclass

from engine.dialogue import Language


@dataclass(frozen=True)
class QuizWords:
    opening: str
    opening_in_group: str
    opening_review: str
    review_title: str
    question: str
    reply_within: str
    unknown_topic: str
    no_topic: str
    ambiguous_topic: str
    thin_topic: str
    try_these: str

    right: tuple[str, ...]
    streak: str
    also: str
    second_try: str
    no_more_tries: str
    wrong: str
    skipped: str
    won_round: str
    round_over: str
    right_players: str
    nobody_right: str
    too_late: str
    not_an_answer: str
    hint: str
    hint_not: str
    no_more_hints: str
    no_choices: str
    typed_again: str
    question_over: str
    no_quiz: str
    why_later: str
    also_accepted: str

    score: str
    perfect: str
    standings: str
    nobody_playing: str
    stopped: str
    will_return: str

    appealed: str
    appealed_before: str
    nothing_to_appeal: str
    upheld: str
    dismissed: str

    stats: str
    no_stats: str
    leaderboard: str
    no_leaderboard: str
    only_in_groups: str
    only_in_private: str
    nothing_missed: str
    nothing_due: str
    anki: str

    remind_how: str
    remind_on: str
    remind_assumed: str
    remind_off: str
    remind_unknown_zone: str
    remind_elsewhere: str
    reminder: str

    hint_button: str
    skip_button: str
    stop_button: str
    appeal_button: str
    again_button: str
    review_button: str


QUIZ_WORDS: dict[Language, QuizWords] = {
    "en": QuizWords(
        opening="Quiz: {title}. Up to {length} questions. You can use /hint, /skip, /choices and /stop.",
        opening_in_group="Quiz: {title}. Up to {length} rounds of {seconds} seconds. /stop ends it.",
        opening_review="Review: {length} to go over. You can use /hint, /skip and /stop.",
        review_title="Review",
        question="{number}. {text}",
        reply_within="Reply to this message within {seconds} seconds. The first right answer wins.",
        unknown_topic="I have nothing on “{topic}” in my knowledge base.",
        no_topic="What shall I quiz you on? Put a name after /quiz.",
        ambiguous_topic="Which “{topic}” do you mean?",
        thin_topic="I know too little about {topic} to make a quiz of it.",
        try_these="You could try: {topics}.",
        right=("✅ Right: {answer}.", "✅ Yes, {answer}.", "✅ Correct: {answer}."),
        streak="That's {count} in a row!",
        also="✅ Right! I had another answer in mind: {answer}.",
        second_try="❌ Not quite. One more try, or take a /hint.",
        no_more_tries="❌ Not that either. That was your last try for this round.",
        wrong="❌ The answer is {answer}.",
        skipped="Skipped. The answer is {answer}.",
        won_round="✅ {player} has it: {answer}.",
        round_over="⏰ Time's up. The answer is {answer}.",
        right_players="Right: {players}.",
        nobody_right="Nobody had it.",
        too_late="That was right for the last question, but too late.",
        not_an_answer="That looks like a question, so I haven't counted it. Put it after /ask, or /stop the quiz.",
        hint="Hint: {hint}",
        hint_not="Hint: not {choice}.",
        no_more_hints="That's all the hints I have. Have a guess, or /skip.",
        no_choices="I have no choices for this one, so type your answer. Later ones will have them where I can.",
        typed_again="From the next question on, type your answers.",
        question_over="That question is over.",
        no_quiz="No quiz is running. Start one with /quiz and a topic.",
        why_later="I'll show the fact once this question is over.",
        also_accepted="Also accepted: {answers}",
        score="Quiz over: {title}. You scored {right} out of {asked}.",
        perfect="A perfect score! 🎉",
        standings="Quiz over: {title}. The scores:",
        nobody_playing="Nobody is answering, so I'll stop here.",
        stopped="Quiz stopped. Ask me anything.",
        will_return="What you missed will come back in /review.",
        appealed="I've sent “{given}” to whoever runs this bot. If they agree, the point is yours.",
        appealed_before="That answer has already been sent for review.",
        nothing_to_appeal="You have no wrong answer here to appeal.",
        upheld="You were right: “{given}” counts for “{question}”",
        dismissed="Your answer “{given}” to “{question}” was looked at, and still counts as wrong.",
        stats=(
            "Quizzes played: {quizzes}\nRight answers: {right} of {asked} ({share:.0%})\nLongest streak: {streak}\n"
            "Facts in review: {cards}, with {due} due now"
        ),
        no_stats="You haven't played yet. Start with /quiz and a topic.",
        leaderboard="This group's leaderboard:",
        no_leaderboard="Nobody has scored here yet. Start with /quiz and a topic.",
        only_in_groups="Leaderboards are for groups. /stats has your own figures.",
        only_in_private="That is personal, so send it to me in a private chat.",
        nothing_missed="Nothing to review. What you miss in a /quiz comes back here.",
        nothing_due="Nothing is due now. Your next review is {when}.",
        anki="Your {count} questions as an Anki deck. Those that you missed are tagged.",
        remind_how="For a daily reminder, give your hour and time zone: /remind 19:30 Paris, or /remind 8am UTC+8.",
        remind_on="I'll remind you at {time} ({zone}) on each day that something is due. /remind off ends that.",
        remind_assumed="If that isn't your time zone, put yours after the hour: /remind {time} New York.",
        remind_off="Reminders are off.",
        remind_unknown_zone="I don't know the time zone “{zone}”. Try a large city, or an offset such as UTC+2.",
        remind_elsewhere="I can send reminders only in Telegram.",
        reminder="Facts waiting for you in /review: {count}. To end these reminders, send /remind off.",
        hint_button="Hint",
        skip_button="Skip",
        stop_button="Stop",
        appeal_button="I was right",
        again_button="Play again",
        review_button="Review",
    ),
    "zh": QuizWords(
        opening="测验：{title}。最多 {length} 题。可用 /hint 提示、/skip 跳过、/choices 改为选择题、/stop 结束。",
        opening_in_group="测验：{title}。最多 {length} 轮，每轮 {seconds} 秒。发送 /stop 结束。",
        opening_review="复习：共 {length} 题。可用 /hint 提示、/skip 跳过、/stop 结束。",
        review_title="复习",
        question="{number}. {text}",
        reply_within="请在 {seconds} 秒内回复这条消息，最先答对的得分。",
        unknown_topic="我的知识库里没有关于“{topic}”的资料。",
        no_topic="想考什么？请在 /quiz 后面写上名称。",
        ambiguous_topic="你指的是哪一个“{topic}”？",
        thin_topic="关于{topic}，我知道得太少，出不了题。",
        try_these="可以试试：{topics}。",
        right=("✅ 答对了：{answer}。", "✅ 没错，是{answer}。", "✅ 正确：{answer}。"),
        streak="已经连对 {count} 题！",
        also="✅ 答对了！我想到的是另一个答案：{answer}。",
        second_try="❌ 不对。再试一次，或发送 /hint 看提示。",
        no_more_tries="❌ 还是不对。这一轮你的机会用完了。",
        wrong="❌ 答案是{answer}。",
        skipped="已跳过。答案是{answer}。",
        won_round="✅ {player} 答对了：{answer}。",
        round_over="⏰ 时间到。答案是{answer}。",
        right_players="答对的有：{players}。",
        nobody_right="没有人答对。",
        too_late="这是上一题的正确答案，可惜晚了一步。",
        not_an_answer="这像是一个问题，所以不算作答。请把它写在 /ask 后面，或发送 /stop 结束测验。",
        hint="提示：{hint}",
        hint_not="提示：不是{choice}。",
        no_more_hints="没有更多提示了。猜一猜，或发送 /skip 跳过。",
        no_choices="这道题没有选项，请直接输入答案。后面的题会尽量给出选项。",
        typed_again="从下一题起，请直接输入答案。",
        question_over="那道题已经结束了。",
        no_quiz="现在没有进行中的测验。发送 /quiz 加上主题即可开始。",
        why_later="这道题结束后，我再给出依据。",
        also_accepted="也算对：{answers}",
        score="测验结束：{title}。{asked} 题中你答对了 {right} 题。",
        perfect="全部答对！🎉",
        standings="测验结束：{title}。得分：",
        nobody_playing="没有人作答，就到这里吧。",
        stopped="测验已结束。有问题尽管问。",
        will_return="答错的题会在 /review 中再次出现。",
        appealed="我已把“{given}”交给运营者复核。如果复核通过，这一分就是你的。",
        appealed_before="这个答案已经提交复核了。",
        nothing_to_appeal="你在这里没有可以申诉的答案。",
        upheld="你是对的：“{question}”一题，“{given}”算对。",
        dismissed="“{question}”一题，你的答案“{given}”经复核仍不算对。",
        stats=(
            "参加测验：{quizzes} 次\n答对：{right}/{asked}（{share:.0%}）\n最长连对：{streak}\n"
            "复习中：{cards} 题，现在到期 {due} 题"
        ),
        no_stats="你还没有玩过。发送 /quiz 加上主题即可开始。",
        leaderboard="本群排行榜：",
        no_leaderboard="本群还没有人得分。发送 /quiz 加上主题即可开始。",
        only_in_groups="排行榜只用于群组。发送 /stats 查看你自己的成绩。",
        only_in_private="这是个人功能，请私聊我。",
        nothing_missed="没有需要复习的内容。在 /quiz 中答错的题会出现在这里。",
        nothing_due="现在没有到期的题。下一次复习在{when}。",
        anki="你的 {count} 道题已做成 Anki 牌组，答错过的带有标签。",
        remind_how="要开启每日提醒，请写上时间和时区，例如：/remind 19:30 北京，或 /remind 8:00 UTC+8。",
        remind_on="有到期的题时，我会在每天 {time}（{zone}）提醒你。发送 /remind off 关闭。",
        remind_assumed="如果你不在这个时区，请在时间后面写上时区：/remind {time} UTC+9。",
        remind_off="提醒已关闭。",
        remind_unknown_zone="我不认识时区“{zone}”。请换一个附近的大城市，或写成 UTC+8 这样的形式。",
        remind_elsewhere="我只能在 Telegram 里发送提醒。",
        reminder="有 {count} 道题等你复习：/review。发送 /remind off 关闭提醒。",
        hint_button="提示",
        skip_button="跳过",
        stop_button="结束",
        appeal_button="我答对了",
        again_button="再来一局",
        review_button="复习",
    ),
}
