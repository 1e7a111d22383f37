"""Runs the benchmarks that are named, or all, and exits with 1 if a target is missed."""

import os
import pkgutil
import sys
from importlib import import_module

import benchmarks

# A topic that measures the strongest player names it. The rest time the engine.
os.environ["EVENHAND_PLAYER"] = "greedy random"
topics = [one.name for one in pkgutil.iter_modules(benchmarks.__path__)]
topics = [topic for topic in topics if topic not in ("__main__", "timing")]
if strangers := set(sys.argv[1:]) - set(topics):
    sys.exit(f"No benchmark is called {strangers.pop()}. Choose from: {', '.join(topics)}.")
missed = False
for topic in sys.argv[1:] or topics:
    print(f"\n{topic}")
    for row in import_module(f"benchmarks.{topic}").measure():
        value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.2f}"
        bounds = {"at least": row.at_least, "at most": row.at_most}
        target = ", ".join(
            f"{side} {bound:,}" for side, bound in bounds.items() if bound is not None
        )
        verdict = f" [{target}: {'met' if row.met else 'MISSED'}]" if target else ""
        print(f"  {row.what}: {value} {row.unit}{verdict}  {row.detail}".rstrip(), flush=True)
        missed |= not row.met
sys.exit(missed)
