"""Entities, facts, abstracts and concepts: storage, look-up and importers."""
