"""Every table of an installation, whichever package defines it."""

import bot.console.schema
import bot.oversight.index.schema
import bot.oversight.schema
import bot.quiz.schema
import bot.store.schema
import kb.schema

METADATA = (kb.schema.metadata, bot.store.schema.metadata)
# Left empty, these fill again by themselves. So does `index_search`, which each database builds in its own way.
DERIVED = bot.oversight.index.schema.derived
