"""One pipeline for each destination, shared by all that send there."""

import os
import threading
from collections import Counter
from pathlib import Path

from agent_debugger_exporter._delivery import exits
from agent_debugger_exporter._delivery.pipeline import Pipeline
from agent_debugger_exporter._delivery.spool import folder_for
from agent_debugger_exporter._settings import Destination, spool_bytes, spool_root

_pipelines: dict[tuple[Destination, Path], Pipeline] = {}
_users: Counter[Pipeline] = Counter()
_lock = threading.RLock()


def acquire(destination: Destination, spool_dir: str | os.PathLike[str] | None) -> Pipeline:
    key = destination, folder_for(spool_root(spool_dir), destination.url)
    with _lock:
        if key not in _pipelines:
            _pipelines[key] = Pipeline(*key, spool_bytes())
        pipeline = _pipelines[key]
        _users[pipeline] += 1
    if not exits.is_child_starting():
        pipeline.start()
    return pipeline


def release(pipeline: Pipeline, finish: bool = True) -> None:
    if finish:
        exits.finish([pipeline])
    with _lock:
        _users[pipeline] -= 1
        if _users[pipeline] > 0:
            return
        del _users[pipeline]
        for key in [key for key, each in _pipelines.items() if each is pipeline]:
            del _pipelines[key]
    exits.forget(pipeline)
    pipeline.close()


def pipelines() -> list[Pipeline]:
    return list(_pipelines.values())


def _after_fork() -> None:
    global _lock
    _lock = threading.RLock()
    for pipeline in pipelines():
        pipeline.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
