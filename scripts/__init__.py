"""Developer scripts. Run them from the repository root, as `python -m scripts.NAME`."""
