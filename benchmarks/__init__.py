"""Speed and calibration studies that are too long for the tests: `python -m benchmarks --help`."""
