"""Knowledge that grows from Wikidata and Wikipedia."""
