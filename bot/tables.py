"""Every table of an installation, whichever package defines it."""

import bot.quiz.schema
import bot.store.schema
import kb.schema

METADATA = (kb.schema.metadata, bot.store.schema.metadata)
