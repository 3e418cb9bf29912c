"""What the engine knows of English and Chinese."""
