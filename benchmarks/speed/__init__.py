"""Twinsay beside llama.cpp and transformers, in one run. `docs/speed.md` has the commands."""
