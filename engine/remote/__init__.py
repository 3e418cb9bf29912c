"""The engine on other machines: `client` in the bot, `server` in each replica, and `wire` between them."""
