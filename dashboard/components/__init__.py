"""What several pages are made of: controls, charts, tables and notices."""
