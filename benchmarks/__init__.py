"""Speed, as ratios against peers in one run. From the top folder: `python -m benchmarks.NAME`."""
