"""English for results: the sentences that the statistics themselves stay free of."""
