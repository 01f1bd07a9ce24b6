"""Ends with status 1 if an acknowledged span is lost or doubled."""

import argparse
import random
import sys
from collections import Counter
from itertools import cycle, islice

from bench.faults.mishaps import KILLS, OTHERS, Mishap, Scene
from bench.faults.reckoning import discrepancies
from bench.faults.sender import Sender
from bench.server import running_server, scratch

# On one data directory. A later rebuild would otherwise hide what an earlier mishap did to the index.
_KILLS_PER_ROUND = 5


def play(mishaps: list[Mishap], rng: random.Random) -> int:
    """Gives the number of spans that were acknowledged."""
    with scratch() as folder:
        scene = Scene(folder, Sender(rng), rng)
        for mishap in mishaps:
            mishap(scene)
        with running_server(folder) as server:
            if found := discrepancies(server, scene.sender):
                names = ", ".join(mishap.__name__ for mishap in mishaps)
                sys.exit("\n".join([f"After {names}:", *found[:10], server.log.read_text()[-3000:]]))
    return sum(map(len, scene.sender.acknowledged.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--others", type=int, default=5, help="times for each other mishap (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    kills = list(islice(cycle(KILLS), options.kills))
    rng.shuffle(kills)
    rounds = [kills[at : at + _KILLS_PER_ROUND] for at in range(0, len(kills), _KILLS_PER_ROUND)]
    rounds += [[KILLS[0], other] for other in OTHERS * options.others]
    spans = 0
    for number, mishaps in enumerate(rounds, start=1):
        spans += play(mishaps, rng)
        print(f"Round {number} of {len(rounds)} is whole.", flush=True)
    for name, count in Counter(mishap.__name__ for mishaps in rounds for mishap in mishaps).items():
        print(f"{count:4} {name.replace('_', ' ')}")
    print(f"Each of the {spans:,} acknowledged spans is there once: in the record, as a step, and in the search index.")


if __name__ == "__main__":
    main()
