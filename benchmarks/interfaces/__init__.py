"""Times every command and every action of the bot."""
