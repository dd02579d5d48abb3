"""What the pages are made of: settings, caching, charts and panels."""
