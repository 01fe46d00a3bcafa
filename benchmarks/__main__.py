"""Runs the benchmarks that are named, and prints their tables as Markdown."""

import argparse
from importlib import import_module

STUDIES = {
    "speed": "the targets, beside JAGS and stock NUTS",
    "features": "each feature through each interface",
    "browser": "drawing a result, beside an empty chart",
    "load": "many clients while workers are killed, and two workers against one",
    "honesty": "the claimed ESS over many seeds, and the modes against a grid",
    "calibration": "the coverage of the intervals",
    "selection": "the bias in flux-limited surveys",
    "published": "published fits beside ours",
}

if __name__ == "__main__":
    listing = "\n".join(f"{name:12} {purpose}" for name, purpose in STUDIES.items())
    parser = argparse.ArgumentParser(
        "benchmark", epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=["speed", "features"], help="or: all")
    names = parser.parse_args().names
    if unknown := set(names) - {"all", *STUDIES}:
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    for name in STUDIES if "all" in names else names:
        print(f"\n## {name}: {STUDIES[name]}", flush=True)
        import_module(f"benchmarks.{name}").main()
