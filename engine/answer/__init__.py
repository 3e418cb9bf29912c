"""From a question to a checked reply: link, select, say, check."""
