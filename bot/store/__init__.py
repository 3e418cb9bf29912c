"""What the bot remembers. Each function takes a connection, so that its caller decides what commits together."""
