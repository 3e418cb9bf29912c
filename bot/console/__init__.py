"""What the bot serves over HTTP, to its operators."""
