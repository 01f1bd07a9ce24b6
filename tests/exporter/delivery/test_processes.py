"""Each way that a process can end."""

import gzip
import signal

import pytest

from tests.exporter.delivery.agents import PRELUDE, statuses
from tests.exporter.delivery.proxy import HANG, is_pending
from tests.server import eventually

DRAIN = (None, "-m", "agent_debugger_exporter")
STUCK = """
    setup()
    with run():
        with step("done"): pass
        with step("stuck"):
            print("ready", flush=True)
            time.sleep(60)
"""


def when_ready(process):
    """Gives the run's id."""
    run = process.stdout.readline().strip()
    assert process.stdout.readline() == "ready\n"
    return run


def test_after_sigkill_with_the_server_down_the_command_sends_what_was_left(scripts, proxy, server, spool):
    proxy.answer_all(503)
    process = scripts.start(STUCK)
    run = when_ready(process)
    eventually(lambda: any(b"stuck" in gzip.decompress(file.read_bytes()) for file in spool.glob("*/*.gz")))
    process.kill()
    process.wait()
    proxy.answer_all(None)
    printed, _ = scripts.run(*DRAIN)
    assert printed == [f"Sent 1 spans and log records to {proxy.url}. 0 still wait."]
    assert statuses(server, run) == {"run": "running", "done": "ok", "stuck": "running"}


def test_sigterm_sends_everything_and_still_kills(scripts, server):
    process = scripts.start(STUCK)
    run = when_ready(process)
    process.terminate()
    assert process.wait(30) == -signal.SIGTERM
    assert statuses(server, run) == {"run": "running", "done": "ok", "stuck": "running"}


def test_the_applications_sigterm_handlers_keep_their_say(scripts):
    printed, _ = scripts.run("""
        signal.signal(signal.SIGTERM, lambda *_: print("earlier"))
        setup()
        signal.raise_signal(signal.SIGTERM)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        setup()
        ours = signal.signal(signal.SIGTERM, lambda *given: (ours(*given), print("later")))
        signal.raise_signal(signal.SIGTERM)
    """)
    assert printed == ["earlier", "later"]


def test_an_uncaught_exception_and_an_unended_span_arrive(scripts, server):
    source = """
        setup()
        with run():
            unended = tracer.start_span("unended")
            with step("breaks"):
                raise KeyError("lost")
    """
    (run,), errors = scripts.run(source, status=1)
    assert statuses(server, run) == {"run": "error", "unended": "running", "breaks": "error"}
    assert "agent-debugger" not in errors


def test_forks_and_pools_send_their_own_spans_and_no_others(scripts, server, proxy):
    (run,), errors = scripts.run("""
        import multiprocessing
        def work(name):
            with step(name): pass
        setup()
        with run():
            work("before")
            if not (child := os.fork()):
                work("fork")
                os._exit(0)
            os.waitpid(child, 0)
            forks = multiprocessing.get_context("fork")
            process = forks.Process(target=work, args=["process"])
            process.start()
            process.join()
            assert trace.get_tracer_provider().force_flush()
            with forks.Pool(2) as pool:
                pool.map(work, ["pool1", "pool2", "pool3"])
    """)
    names = ["before", "fork", "pool1", "pool2", "pool3", "process", "run"]
    assert statuses(server, run) == dict.fromkeys(names, "ok")
    # A pool kills its workers, and what they were sending is sent again. After the flush, that is only their own spans.
    assert sorted(span.name for span in proxy.spans() if not is_pending(span) and "pool" not in span.name) == [
        name for name in names if "pool" not in name
    ]
    assert "Traceback" not in errors


def test_exit_goes_on_though_the_server_never_answers(scripts, proxy, spool):
    proxy.answer_all(HANG)
    _, errors = scripts.run("""
        timing.REQUEST, timing.EXIT = None, 0.5
        setup()
        with run(): pass
    """)
    assert f"1 spans or log records wait in {spool}" in errors


CHILDREN = """
import multiprocessing
setup()
def work(name):
    with step(name): pass
    return signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
if __name__ == "__main__":
    children = multiprocessing.get_context(sys.argv[1])
    process = children.Process(target=work, args=["process"])
    process.start()
    with children.Pool(1) as pool:
        print(pool.apply(work, ["pool"]))
    process.join()
"""


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_children_that_set_up_while_they_import_the_main_module(scripts, proxy, tmp_path, method):
    (tmp_path / "main.py").write_text(PRELUDE + CHILDREN)
    printed, _ = scripts.run(None, str(tmp_path / "main.py"), method)
    assert (printed, {span.name for span in proxy.spans() if not is_pending(span)}) == (["True"], {"process", "pool"})


def test_a_watchdogs_hard_exit_shows_what_was_open(scripts, server):
    (run,), _ = scripts.run("setup()\nwith run(), step('stuck'): os._exit(3)", status=3)
    assert statuses(server, run) == {"run": "running", "stuck": "running"}
