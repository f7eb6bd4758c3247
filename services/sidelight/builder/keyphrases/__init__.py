"""Key phrases mined from the text, whose mentions stand in for links where those are few."""
