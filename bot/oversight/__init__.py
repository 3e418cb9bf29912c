"""What operators do with the log: search, review, experiments, corrections and erasure. `bot.console` shows it."""
