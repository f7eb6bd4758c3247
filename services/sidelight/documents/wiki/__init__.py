"""Reads MediaWiki's dumps and its wikitext."""
