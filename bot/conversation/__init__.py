"""One turn, for any front end. Start at `turn.take_turn`; `turn.ask` is the short way for a single question."""
