"""The harness and the oracles that the tests and the benchmarks share."""
