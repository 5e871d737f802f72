"""`make bench`: the server beside its peers, in one run."""

import argparse
from pathlib import Path

from tests.bench import chart
from tests.bench.scenarios import SCENARIOS


def main():
    by_name = {scenario.__name__: scenario for scenario in SCENARIOS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help=f"of {', '.join(by_name)}; by default all")
    parser.add_argument("--chart", type=Path, help="an SVG to write; needs throughput and latency")
    options = parser.parse_args()
    if unknown := set(options.scenarios) - by_name.keys():
        parser.error(f"no such scenario: {', '.join(sorted(unknown))}")

    figures = {}
    for name in options.scenarios or by_name:
        print(f"\n{name}: {by_name[name].__doc__}", flush=True)
        for figure, value, unit in by_name[name]():
            figures[figure] = value
            digits = 2 if unit in ("ms", "times") else 0 if value >= 100 or not unit else 1
            print(f"  {figure:<46}{value:>10,.{digits}f} {unit}", flush=True)
    if options.chart:
        options.chart.write_text(chart.draw(figures))


if __name__ == "__main__":
    main()
