"""Each is one life of the server, which ends badly."""

import random
import resource
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.faults.reckoning import wait_until_whole
from bench.faults.sender import Sender
from bench.server import launched, our_launch, running_server

_DERIVED = ("runs.duckdb", "search")


@dataclass
class Scene:
    folder: Path
    sender: Sender
    rng: random.Random

    def linger(self, longest: float) -> None:
        time.sleep(self.rng.uniform(0, longest))

    def in_record(self, statement: str) -> int:
        with closing(sqlite3.connect(self.folder / "data/record.sqlite", isolation_level=None)) as record:
            return int((record.execute(statement).fetchone() or [0])[0])


def kill_in_ingest(scene: Scene) -> None:
    with running_server(scene.folder) as server, scene.sender.sending(server):
        scene.linger(1.5)
        server.kill()


def kill_at_start(scene: Scene) -> None:
    """In the recovery from the kill before, if there was one."""
    with launched(our_launch(scene.folder), scene.folder, wait=False) as server:
        scene.linger(1.5)
        server.kill()


def kill_in_checkpoint(scene: Scene) -> None:
    """A clean stop checkpoints both databases, once it has let go of its ports."""
    with running_server(scene.folder) as server:
        with scene.sender.sending(server):
            scene.linger(1)
            server.process.terminate()
        scene.linger(0.4)
        server.kill()


def kill_in_compaction(scene: Scene) -> None:
    """Runs are made to look quiet, so that it starts with the server. The kill comes once it has packed some."""
    loose = "SELECT count(*) FROM totals WHERE loose >= 3"
    with running_server(scene.folder) as server:
        while scene.in_record(loose) < 8:
            scene.sender.send_next(server)
        server.kill()
    scene.in_record("UPDATE totals SET stored_at = stored_at - 60e9")
    goal = scene.rng.randrange(scene.in_record(loose) // 2, scene.in_record(loose))
    with launched(our_launch(scene.folder), scene.folder, wait=False) as server:
        server.wait_until("it compacts", lambda: scene.in_record(loose) <= goal, seconds=60, every=0.002)
        server.kill()


def kill_in_reindexing(scene: Scene) -> None:
    _kill_after_post(scene, "/api/reindex")


def kill_in_purge(scene: Scene) -> None:
    """It rewrites every file."""
    _kill_after_post(scene, "/api/purge")


def lose_the_worker(scene: Scene) -> None:
    with running_server(scene.folder) as server, scene.sender.sending(server):
        scene.linger(0.7)
        for child in psutil.Process(server.process.pid).children():
            child.kill()
        time.sleep(0.3)
        server.wait_until("it is well again", server.is_up, seconds=30)
        server.kill()


def fill_the_disk(scene: Scene) -> None:
    """A limit on the size of its files stands in for that."""
    with running_server(scene.folder) as server:
        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        with scene.sender.sending(server):
            scene.linger(0.5)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (scene.rng.randrange(1 << 20), unlimited[1]))
        scene.linger(1)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        scene.sender.finish(server)
        wait_until_whole(server)


def delete_derived(scene: Scene) -> None:
    """While the server runs."""
    with running_server(scene.folder) as server, scene.sender.sending(server):
        scene.linger(0.5)
        path = server.data / scene.rng.choice(_DERIVED)
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
        scene.linger(1)
        server.kill()


def damage_derived(scene: Scene) -> None:
    """While it is down: some of its files are cut short, or get noise in their middle."""
    path = scene.folder / "data" / scene.rng.choice(_DERIVED)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    for file in [each for each in files if each.exists() and each.stat().st_size and scene.rng.random() < 0.7]:
        with file.open("r+b") as content:
            content.seek(at := scene.rng.randrange(file.stat().st_size))
            if scene.rng.random() < 0.5:
                content.truncate()
            else:
                content.write(scene.rng.randbytes(min(4096, file.stat().st_size - at)))
    with running_server(scene.folder) as server:
        scene.sender.finish(server)
        wait_until_whole(server)


def _kill_after_post(scene: Scene, path: str) -> None:
    with running_server(scene.folder) as server, scene.sender.sending(server):
        server.http.post(path).raise_for_status()
        scene.linger(1.5)
        server.kill()


Mishap = Callable[[Scene], None]

KILLS: list[Mishap] = [
    kill_in_ingest,
    kill_in_checkpoint,
    kill_in_compaction,
    kill_in_reindexing,
    kill_in_purge,
    kill_at_start,
]
OTHERS: list[Mishap] = [lose_the_worker, fill_the_disk, delete_derived, damage_derived]
