"""The application: commands, conversations, storage and Telegram."""
