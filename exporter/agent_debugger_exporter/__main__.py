"""Sends what waits in the spool, without running the agent again."""

import argparse
import sys
import time

from agent_debugger_exporter._delivery import registry
from agent_debugger_exporter._delivery.spool import folder_for
from agent_debugger_exporter._settings import destination, spool_root

_PATIENCE_SECONDS = 3600


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m agent_debugger_exporter", description=f"{__doc__} The token is read from AGENT_INGEST_TOKEN."
    )
    parser.add_argument("--endpoint", help="the server's base URL, as the agent had it")
    parser.add_argument("--spool-dir", help="the spool, as the agent had it")
    arguments = parser.parse_args()
    try:
        target = destination(arguments.endpoint, None)
        pipeline = registry.acquire(target, arguments.spool_dir)
    except ValueError as error:
        parser.error(str(error))
    is_done = pipeline.flush(time.monotonic() + _PATIENCE_SECONDS)
    stats, root = pipeline.stats(), spool_root(arguments.spool_dir)
    print(f"Sent {stats.sent:,} spans and log records to {target.url}. {stats.waiting:,} still wait.")
    for folder in sorted({file.parent for file in root.glob("*/*.gz")} - {folder_for(root, target.url)}):
        print(f"More wait for another server, in {folder}. Name that server with --endpoint.")
    return 0 if is_done else 1


if __name__ == "__main__":
    sys.exit(main())
