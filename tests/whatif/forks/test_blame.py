import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.model.errors import Conflict
from agent_debugger.model.messages import Media, Message, Text
from agent_debugger.whatif.blame.in_messages import message_differences
from agent_debugger.whatif.blame.in_prompts import prompt_differences
from tests.scripted_model import calling, completion
from tests.whatif.forks.forking import codes, scripted_run

TOOLS = [{"name": "look", "description": "Looks."}, {"name": "pay", "description": "Pays."}]


@pytest.fixture
def pair(debugger):
    """A failing and a passing run, which differ in seven things before they pay different amounts."""
    failing = scripted_run(
        debugger,
        [("look", {"at": "order"}, {"cents": 500}), ("look", {"at": "stock"}, "none")],
        [("pay", {"amount": 500, "note": "a"}, "paid")],
        "Paid 500.",
        system="Be brief. Be bold. Pay.",
        outcome="failure",
        **{"gen_ai.request.temperature": 1, "gen_ai.tool.definitions": TOOLS},
    )
    passing = scripted_run(
        debugger,
        [("look", {"at": "stock"}, "some"), ("look", {"at": "order"}, {"dollars": 5})],
        [("pay", {"amount": 5, "note": "a"}, "paid")],
        "Paid 5.",
        system="Be brief. Be careful. Pay.",
        request="Please go.",
        outcome="success",
        **{"gen_ai.request.model": "gpt-4.1", "gen_ai.tool.definitions": [TOOLS[0], {"name": "pay"}]},
    )
    return failing, passing


def pays_right_if(word):
    def reply(request):
        if len(request["messages"]) > 5:
            return completion("Paid.")
        return calling(("pay", {"amount": 5 if word in json.dumps(request) else 500, "note": "a"}))

    return reply


def test_each_difference_is_one_edit_of_the_failing_call(forker, pair):
    plan = forker.blame_plan(*pair)
    assert [arm.label for arm in plan.arms] == [
        "the system prompt with “Be careful.”",
        "the model",
        "the setting temperature",
        "the definition of the tool pay",
        "the user's words in message 1",
        'the result of look({"at":"order"}) in message 3',
        'the result of look({"at":"stock"}) in message 4',
        "control",
    ]
    assert plan.preview().check == {"tool": "pay", "arguments": {"amount": 5}}
    *edited, control = (start.first_request().body for start in plan.starts)
    for request in edited:
        changed = [name for name in request | control if request.get(name) != control.get(name)]
        messages = sum(a != b for a, b in zip(request["messages"], control["messages"], strict=True))
        assert len(changed) == 1 and messages <= 1
    fewer = forker.blame_plan(*reversed(pair), max_differences=2)
    assert len(fewer.blame.untested) == 5 and codes(fewer) == ["check_guessed", "differences_untested", "runs_swapped"]


@pytest.mark.parametrize(("word", "cause"), [("dollars", 5), ("careful", 0)])
def test_the_planted_cause_comes_first(forker, model, pair, word, cause):
    model.answer_by(pays_right_if(word))
    fork = forker.blame(*pair, samples=6)
    assert (fork.status, fork.blame.cause, fork.blame.ranking[0]) == ("done", cause, cause)
    assert [arm.effect.verdict for arm in fork.arms[:-1]].count("helps") == 1
    assert fork.effect.confidence == pytest.approx(1 - 0.05 / 7) and len(model.requests) == 48


def test_no_cause_is_named_without_evidence(forker, model, pair):
    model.answer_by(pays_right_if("nothing"))
    fork = forker.blame(*pair, samples=2, check={"text_present": "5"})
    assert fork.blame.cause is None and "no evidence" in fork.blame.summary
    assert {sample.ending for sample in fork.samples} == {"answered"}


def test_a_lost_message_and_a_later_result_are_differences(forker, debugger):
    failing = scripted_run(debugger, [("a", {}, 1)], [("c", {}, "bad")], "No.")
    passing = scripted_run(debugger, ("user", "Mind the stairs."), [("b", {}, 1)], [("c", {}, "good")], "Yes.")
    plan = forker.blame_plan(failing, passing, check={"text_present": "yes"})
    later, lost, _ = plan.starts
    assert [(rule.name, rule.output.content) for rule in later.rules] == [("c", "good")]
    assert [message.text for message in lost.context.messages()] == ["Be brief.", "Go.", "Mind the stairs."]


def test_runs_that_only_answer_differently_are_judged_by_likeness(forker, debugger):
    failing, passing = (scripted_run(debugger, [("get", {}, n)], f"It is {n}.") for n in (41, 5))
    assert forker.blame_plan(failing, passing).check.closer_to == ["It is 5.", "It is 41."]


def test_an_argument_too_long_to_repeat_is_judged_by_likeness(forker, debugger, model):
    queries = [f"select name, total from orders where {where}" for where in ("1 = 1", "customer_id = 7")]
    runs = [scripted_run(debugger, [("sql", {"q": q}, "rows")], system=q[-1]) for q in queries]
    model.answer_by(lambda request: calling(("sql", {"q": queries[request["messages"][0]["content"] == "7"] + ";"})))
    assert forker.blame(*runs, samples=4).blame.cause == 0


def test_there_is_nothing_to_swap_when_the_model_was_given_the_same(forker, debugger):
    failing, passing = (debugger.send_case(f"otel-openai/{case}")["trace_ids"][0] for case in ("fail", "pass"))
    with pytest.raises(Conflict, match="own variation"):
        forker.blame_plan(failing, passing)


PROMPTS = st.lists(st.sampled_from(["One.", "Two!", "Three?", "- four\n", "五。"]), max_size=6).map(" ".join)


@given(PROMPTS, PROMPTS)
def test_swapping_one_place_after_another_arrives_at_the_passing_prompt(bad, good):
    def differences():
        return list(prompt_differences([Message("system", [Text(bad)])], [Message("system", [Text(good)])]))

    for _ in range(20):
        if found := differences():
            bad = found[0].edits.system
    assert not differences() and "".join(bad.split()) == "".join(good.split())


def test_sentences_that_were_added_or_removed_together_are_tried_apart():
    short, long = ([Message("system", [Text(text)])] for text in ("One. Four.", "One. Two. Three. Four."))
    for mine, theirs in [(short, long), (long, short)]:
        assert {each.edits.system for each in prompt_differences(mine, theirs)} == {
            "One. Two. Four.",
            "One. Three. Four.",
        }


def test_another_picture_with_the_same_words_is_named_so():
    mine, theirs = ([Message("user", [Text("See."), Media("uri", "image", uri=f"https://a.test/{n}")])] for n in (1, 2))
    assert [each.label for each in message_differences(mine, theirs)] == ["the user's attachments in message 0"]
