"""The parts of the Group page."""
