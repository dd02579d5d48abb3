"""Speed, memory and quality beside peers, as ratios within one run: `python -m benchmarks`."""
