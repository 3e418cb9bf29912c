"""Reads an update, and decides whether it was meant for the bot."""

import hashlib
import re
from datetime import UTC, datetime

from telegram import Chat, ChatMember, Message, Update, User

from bot.conversation import commands
from bot.store import inbox
from bot.store.people import Sender
from bot.store.text import storable
from bot.telegram.client import in_seconds
from bot.telegram.events import Event, Joined, Pressed, Said, Typed, Upgraded, Voice, Voted, address

KINDS = (
    Update.MESSAGE,
    Update.EDITED_MESSAGE,
    Update.CALLBACK_QUERY,
    Update.POLL_ANSWER,
    Update.INLINE_QUERY,
    Update.MY_CHAT_MEMBER,
)
_OUTSIDE = (ChatMember.LEFT, ChatMember.BANNED)


def event_of(update: Update, me: User) -> Event | Typed | None:
    if typed := update.inline_query:
        return Typed(typed.id, _sender(typed.from_user), storable(typed.query).strip())
    if (change := update.my_chat_member) and change.chat.type in (Chat.GROUP, Chat.SUPERGROUP):
        has_joined = change.old_chat_member.status in _OUTSIDE and change.new_chat_member.status not in _OUTSIDE
        return _joined(change.chat, change.from_user, change.date) if has_joined else None
    if (query := update.callback_query) and query.message:
        sender = _sender(query.from_user)
        return Pressed(query.id, query.message.chat.id, query.message.message_id, sender, query.data or "")
    # A vote with no option takes one back.
    if (vote := update.poll_answer) and vote.option_ids and (voter := vote.voter_chat or vote.user):
        return Voted(vote.poll_id, _sender(voter), vote.option_ids[0])
    if message := update.message:
        if message.migrate_to_chat_id:
            return Upgraded(message.chat_id, message.migrate_to_chat_id)
        if message.migrate_from_chat_id:
            return Upgraded(message.migrate_from_chat_id, message.chat_id)
        if me in message.new_chat_members and message.from_user:
            return _joined(message.chat, message.from_user, message.date)
        return _said(message, me, edited=False)
    # Telegram also reports edits that left the text alone, which can be told only while the original is remembered.
    if (message := update.edited_message) and message.text and datetime.now(UTC) - message.date < inbox.MEMORY:
        return _said(message, me, edited=True)
    return None


def _joined(chat: Chat, adder: User, date: datetime) -> Joined:
    return Joined(chat.id, _sender(adder), f"joined {chat.id} {date:%Y-%m-%d %H}")


def _said(message: Message, me: User, edited: bool) -> Said | None:
    author = message.from_user
    if not author or (author.is_bot and not message.sender_chat) or message.is_automatic_forward:
        return None
    if not (message.text or message.effective_attachment):
        return None
    text = storable(message.text or message.caption or "")
    mention = rf"(?<![\w@/])@{me.username}\b[,:]? *"
    text, mentions = re.subn(mention, "", text, flags=re.ASCII | re.IGNORECASE)
    if not _is_addressed(message, commands.parse(text), bool(mentions), me):
        return None
    voice = message.voice
    content = f"{message.chat_id} {message.media_group_id or (message.message_id, text)}"
    return Said(
        chat_id=message.chat_id,
        # An ordinary thread of replies has an id too.
        topic=(message.is_topic_message and message.message_thread_id) or 0,
        sender=_sender(message.sender_chat or author),
        text=text if message.text else None,
        reply_to=message.message_id if edited or message.chat.type != Chat.PRIVATE else None,
        fingerprint=hashlib.sha256(content.encode()).hexdigest(),
        may_repeat=edited or bool(message.media_group_id),
        voice=Voice(voice.file_id, in_seconds(voice.duration), voice.file_size or 0) if voice else None,
    )


def _is_addressed(message: Message, command: commands.Command | None, mentioned: bool, me: User) -> bool:
    if command and command.addressee:
        return command.addressee.lower() == str(me.username).lower()
    if message.chat.type == Chat.PRIVATE or mentioned or (command and command.name in commands.HANDLERS):
        return True
    # Every message in a topic counts as a reply to the one that opened the topic.
    replied = message.reply_to_message
    return bool(replied and replied.from_user == me and not replied.forum_topic_created)


def _sender(who: User | Chat) -> Sender:
    # Every anonymous admin on Telegram shares one user id. The chat that they speak for tells them apart.
    if isinstance(who, Chat):
        return Sender(address(who.id), storable(who.title or ""))
    is_chinese = (who.language_code or "").startswith("zh")
    return Sender(address(who.id), storable(who.full_name), "zh" if is_chinese else "en")
