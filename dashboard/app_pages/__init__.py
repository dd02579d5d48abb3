"""One short script for each page: read the settings, call the engine, draw."""
