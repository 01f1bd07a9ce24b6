"""What goes with a run, a session or a user, and what never does."""

import json
from contextlib import closing

import pytest

from agent_debugger.ingest.chunks import open_chunk
from agent_debugger.model.annotations import NewAnnotation
from agent_debugger.model.errors import NotFound
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.runs import RunFilter
from tests.clickhouse.engine import needs_embedded_store
from tests.erasure.leftovers import STEP, annotated, recorded, send_loose, traced
from tests.scripted_model import ScriptedModel
from tests.traces import agent, chat, log, new_run_id, says, span
from tests.whatif.forks.forking import Forker, refunds, scripted_run


def calling(*run_ids):
    return [{"type": "sub_agent", "name": "helper", "metadata": {"run_id": run_id}} for run_id in run_ids]


def logs_alone(debugger, attributes):
    debugger.send_logs(log(1, "note", "Hello.", attributes), run_id=(run_id := new_run_id()))
    return run_id


def loose_bodies(debugger):
    journal = debugger.store.journal
    chunks = journal.chunks(NO_RUN, journal.chunk_ids(NO_RUN))
    return {each.body.string_value for chunk in chunks for _, _, logs in open_chunk(chunk) for each in logs}


def test_a_users_data_is_all_that_is_theirs_and_nobody_elses(debugger):
    inner = debugger.record(STEP)
    helper, busy, foreign = debugger.record(*calling(inner)), debugger.record(STEP), traced(debugger, "bo")
    theirs = {inner, helper, debugger.record(*calling(helper, busy, foreign), user_id="ana", session_id="own")}
    theirs |= {traced(debugger, "ana", has_agent=False), traced(debugger, None, "own"), traced(debugger, "ana", "both")}
    theirs |= {logs_alone(debugger, {"user.id": "ana"}), logs_alone(debugger, {"session.id": "own"})}
    traced(debugger, "bo", "both"), traced(debugger, None, "both"), traced(debugger, "anabel")
    debugger.record(*calling(busy), user_id="bo"), logs_alone(debugger, {"user.id": "bo"})
    send_loose(debugger, ("hers", {"user.id": "ana"}), ("her chat", {"session_id": "own"}), ("his", {"user.id": "bo"}))
    for session in ("own", "both"):
        debugger.backend.review.add(NewAnnotation(session_id=session, text=session))

    eraser, before = debugger.backend.eraser, recorded(debugger)
    assert (eraser.erase_user({"ana"}, dry_run=True).runs, recorded(debugger)) == (len(theirs), before)
    assert eraser.erase_user({"ana"}).runs == len(theirs)
    assert recorded(debugger) == before - theirs
    assert loose_bodies(debugger) == {"his"}
    assert [each.text for each in debugger.store.annotations.of(session_ids=["own", "both"])] == ["both"]
    assert (eraser.erase_user({"ana"}).runs, eraser.erase_user({"ana"}).purge_by) == (0, None)


def test_a_session_goes_whoever_took_part(debugger):
    helper, elsewhere = debugger.record(STEP), traced(debugger, "cy", "other")
    gone = {helper, debugger.record(*calling(helper, elsewhere), session_id="room"), traced(debugger, "cy", "room")}
    before = recorded(debugger)
    assert debugger.backend.eraser.erase_session({"room"}).runs == 3
    assert recorded(debugger) == before - gone


def test_a_sessions_annotations_go_with_its_last_run(debugger):
    runs = [annotated(debugger, word, session_id="chat") for word in ("first", "second")]
    debugger.backend.review.add(NewAnnotation(session_id="chat", text="whole"))
    for run_id, left in zip(runs, (["second", "whole"], []), strict=True):
        debugger.backend.delete_run(run_id)
        assert [each.text for each in debugger.store.annotations.of(runs, ["chat"])] == left
        assert debugger.store.narrations.get(run_id, ["key"]) == {}


def test_a_calls_echoes_and_evaluations_go_with_it(debugger):
    before = recorded(debugger)
    main, *echoes = debugger.send_case("openinference-double/pass")["trace_ids"]
    debugger.backend.delete_run(main)
    assert echoes and recorded(debugger) == before

    judged = [debugger.send(span(1, chat([says("user", "Hi.")], **{"gen_ai.response.id": name}))) for name in "xy"]
    score = {"event.name": "gen_ai.evaluation.result", "gen_ai.evaluation.score.value": 1}
    send_loose(debugger, *((f"on {name}", score | {"gen_ai.response.id": name}) for name in "xy"))
    debugger.backend.delete_run(judged[0])
    assert loose_bodies(debugger) & {"on x", "on y"} == {"on y"}
    assert list(debugger.store.runs.scores_about(judged).values()) == [{"y"}]
    assert len(debugger.store.runs.score_sources()) == 1


def test_a_users_forks_go_even_one_that_waits_or_starts_too_late(debugger):
    with closing(ScriptedModel()) as model:
        model.answer_by(refunds)
        debugger.backend.change_settings({"model_url": model.url})
        forker, before = Forker(debugger), recorded(debugger)
        run_id = scripted_run(debugger, [("lookup_order", {"order_id": "A-1042"}, "ok")], "Done.", **{"user.id": "di"})
        waiting, plan = forker.fork(forker.call(run_id, 0), samples=2), forker.plan(forker.call(run_id, 1))
        assert debugger.store.forks.resumption(waiting.id)
        assert debugger.backend.eraser.erase_user({"di"}).runs == 3
        late = forker.settled(forker.forks.start(plan, {}))
        debugger.backend.eraser.finish()
    assert recorded(debugger) == before
    assert [debugger.store.forks.get(fork.id) for fork in (waiting, late)] == [None, None]


def test_forks_of_other_runs_that_copied_from_an_erased_one_go_but_outlast_its_expiry(debugger):
    with closing(ScriptedModel()) as model:
        model.script = lambda _: "Done."
        debugger.backend.change_settings({"model_url": model.url})
        forker, eraser = Forker(debugger), debugger.backend.eraser
        failing, old = scripted_run(debugger, "No."), scripted_run(debugger, "Yes.", request="Old.")
        theirs = scripted_run(debugger, "Yes.", request="I am Eve.", **{"user.id": "eve"})
        kept, before = forker.blame(failing, old, samples=1), recorded(debugger)
        going = [forker.blame(failing, theirs, samples=1), forker.fork(forker.call(failing, 0), results_from=[theirs])]
    count = 1 + len(recorded(debugger) - before)
    assert eraser.erase_user({"eve"}, dry_run=True).runs == eraser.erase_user({"eve"}).runs == count > len(going)
    eraser.expire([old])
    assert recorded(debugger) == before - {theirs, old}
    assert [fork.id for fork in debugger.store.forks.of(failing)] == [kept.id]


def test_late_spans_of_an_unfinished_run_are_refused_but_an_import_is_not(debugger):
    def request(run_id, number):
        spans = [span(number, chat([says("user", "Hi.")]), parent=1) | {"traceId": run_id}]
        return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode()

    otlp, run_id = debugger.backend.otlp, new_run_id()
    otlp.receive("traces", "json", request(run_id, 2))
    debugger.backend.delete_run(run_id)
    refused = otlp.receive("traces", "json", request(run_id, 3))
    assert (refused.count, "erased" in refused.message, run_id in recorded(debugger)) == (1, True, False)
    debugger.import_file(request(run_id, 3))
    assert debugger.run(run_id).llm_calls == 1


def test_a_run_that_had_ended_or_is_started_anew_is_recorded_again(debugger):
    debugger.backend.delete_run(ended := debugger.send(span(1, agent())))
    assert debugger.run(debugger.send(span(1, agent()), run_id=ended))

    native = debugger.backend.native
    debugger.backend.delete_run(native.start_run(b'{"agent": "a", "run_id": "nightly"}'))
    with pytest.raises(NotFound):
        native.add_step(json.dumps(STEP | {"run_id": "nightly"}).encode())
    assert debugger.run(debugger.record(STEP, run_id="nightly")).step_count == 1


@needs_embedded_store
def test_many_runs_share_their_transactions(debugger, monkeypatch):
    spans = [span(1, agent() | {"user.id": "many"}) | {"traceId": new_run_id()} for _ in range(1200)]
    debugger.receive("traces", {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    debugger.settle()
    record, transactions = debugger.store.journal._record, []
    monkeypatch.setattr(record, "writing", lambda writing=record.writing: transactions.append(1) or writing())
    assert debugger.backend.eraser.erase_user({"many"}).runs == 1200
    assert len(transactions) < 30
    assert debugger.store.runs.ids(RunFilter(user_id="many")) == []
