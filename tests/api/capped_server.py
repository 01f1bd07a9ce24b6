"""The server under a memory cap, with the limits that are slow to reach made smaller.

`control` unpacks stdin with no limit.
"""

import os
import resource
import sys

# The cap counts a thread's whole stack, though little of it is used. An idle server has 25, and each core brings more.
STACKS = (8 << 20) * (25 + 2 * os.cpu_count())
CAP = (1 << 30) + STACKS
SESSIONS, SESSIONS_PER_TOKEN = 80, 70
CONNECTIONS = 300

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    if sys.argv[1] == "control":
        import zstandard

        zstandard.ZstdDecompressor().decompress(sys.stdin.buffer.read(), max_output_size=int(sys.argv[2]))
    else:
        from agent_debugger.api import connections, grpc_service, uploads
        from agent_debugger.cli.main import main
        from agent_debugger.debug.replay import sessions

        sessions.MAX_SESSIONS, sessions.MAX_SESSIONS_PER_TOKEN = SESSIONS, SESSIONS_PER_TOKEN
        connections.MAX_CONNECTIONS, connections._CHECK_SECONDS = CONNECTIONS, 0.5
        connections.HEAD_SECONDS = uploads.PAUSE_SECONDS = grpc_service._ARRIVAL_SECONDS = 3
        main()
