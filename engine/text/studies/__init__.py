"""English for experiments. It takes plain numbers and names, and decides nothing."""
