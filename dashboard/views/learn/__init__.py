"""The Learn page: lessons, and the glossary and methods reference."""
