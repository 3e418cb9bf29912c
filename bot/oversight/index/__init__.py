"""Summaries, totals and search terms, derived from the turns after they are committed. `upkeep` writes them."""
