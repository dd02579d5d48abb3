"""Deciding among a group's own options: the host's screens, the ballot and the voters' phones."""
