"""Guests, invitations, what-ifs, rounds and the workspace that keeps them."""
