"""Which requests are the recorded ones, and what is said of those that are not."""

import json
import random
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.model.errors import Refusal
from agent_debugger.whatif.stand_in.differences import NoAnswer
from agent_debugger.whatif.stand_in.excerpts import changed_passages
from agent_debugger.whatif.stand_in.forms.wire import written
from agent_debugger.whatif.stand_in.threads import Threads
from tests.traces import answers, asks, chat, says, span
from tests.whatif.stand_in.runs import spans_of

ONE, TWO, NEW, NEWER = (str(uuid.UUID(int=random.Random(seed).getrandbits(128))) for seed in range(4))


@pytest.fixture(scope="module")
def ask(debugger):
    def answer(run_id, *messages, form="chat/completions", any_time=False, **body):
        player = debugger.backend.stand_ins.player(run_id, any_time)
        content = json.dumps({"input" if form == "responses" else "messages": messages} | body).encode()
        question = Threads().read(content, form, player)
        answer = player.answer(question)
        assert written(question, answer).content
        return answer

    return answer


@pytest.fixture(scope="module")
def refusal(ask):
    def refused(*arguments, **options):
        with pytest.raises(NoAnswer) as raised:
            ask(*arguments, **options)
        return raised.value

    return refused


def user(content):
    return {"role": "user", "content": content}


def calling(*calls, text=None):
    functions = [{"id": id, "function": {"name": name, "arguments": json.dumps(args)}} for id, name, args in calls]
    return {"role": "assistant", "content": text, "tool_calls": functions}


def result(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def one_call(debugger, prompt, reply="Fine"):
    return debugger.send(*spans_of(says("user", prompt), says("assistant", reply)))


def test_results_belong_to_their_calls_in_any_order(debugger, ask, refusal):
    calls = [("a", "weather", {"city": "Oslo"}), ("b", "weather", {"city": "Rome"})]
    turns = [says("user", "Go"), asks(*calls), answers("b", {"c": 30.0}), answers("a", 2), says("assistant", "Rome")]
    run_id = debugger.send(*spans_of(*turns))
    asked = calling(("x", *calls[0][1:]), ("y", *calls[1][1:]))
    assert ask(run_id, user("Go"), asked, result("x", "2.0"), result("y", '{ "c": 30 }')).reply.text == "Rome"
    swapped = refusal(run_id, user("Go"), asked, result("y", "2"), result("x", '{"c": 30}')).difference
    assert (swapped.call, swapped.message, swapped.role, swapped.recorded) == (2, 4, "result of weather", "2")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ONE, NEW),
        ("9f86d081884c7d659a2f", "60303ae22b998861bce3"),
        ("req_011CUa8x9ZkPq3", "req_7hGt55LmNo02Qw"),
        ("call_AbCdEfGhIjKlMnOpQrStUvWx", "call_9bCdEfGhIjKlMnOpQrStUvWy"),
        ("01ARZ3NDEKTSV4RRFFQ69G5FAV", "01BX5ZZKBKACTAV9WEVGEMMVRZ"),
    ],
)
def test_a_volatile_id_is_renamed_in_the_answer(debugger, ask, old, new):
    run_id = debugger.send(*spans_of(says("user", f"Close ticket_{old}."), asks(("a", "close", {"id": old}))))
    assert json.loads(ask(run_id, user(f"Close ticket_{new}.")).reply.tool_calls[0].arguments) == {"id": new}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A-1042", "A-1043"),
        ("4111111111111111", "4111111111111112"),
        ("call_customersupport", "call_customerservice"),
        ("run_1", "run_2"),
        ("2026-01-05", "2026-01-06"),
        ("now here", "nowhere"),
    ],
)
def test_other_text_is_not_volatile(debugger, refusal, old, new):
    assert new in refusal(one_call(debugger, f"See {old}"), user(f"See {new}")).difference.requested


def test_ids_must_be_renamed_consistently_and_the_same_ids_come_first(debugger, ask, refusal):
    run_id = one_call(debugger, f"{ONE} and {TWO}, then {ONE}")
    assert ask(run_id, user(f"{NEW} and {NEWER}, then {NEW}"))
    assert NEWER in refusal(run_id, user(f"{NEW} and {NEWER}, then {NEWER}")).difference.requested
    assert refusal(run_id, user(f"{NEW} and {NEW}, then {NEW}"))
    assert refusal(run_id, user(f"{TWO} and {ONE}, then {TWO}"))

    calls = [span(n, chat([says("user", id)], says("assistant", str(n)))) for n, id in enumerate([ONE, TWO], 1)]
    run_id = debugger.send(*calls)
    assert [ask(run_id, user(id)).reply.text for id in (ONE, TWO)] == ["1", "2"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2026-01-05T10:00:00.123Z", "2027-11-15T09:30:01Z"),
        ("Monday, January 5, 2026 at 9:05 AM", "Friday, 25 December 2026 at 11:45 PM"),
        ("Mon Jan  5 10:00:00 2026", "Fri Dec 25 14:56:56 2026"),
        ("05.01.2026", "12/25/2026"),
    ],
)
def test_times_are_ignored_only_when_asked(debugger, ask, refusal, old, new):
    run_id = one_call(debugger, f"It is {old}. Pay 5.")
    assert refusal(run_id, user(f"It is {new}. Pay 5.")).difference.only_times
    assert ask(run_id, user(f"It is {new}. Pay 5."), any_time=True)
    assert refusal(run_id, user(f"It is {new}. Pay 6."), any_time=True).difference.requested == "It is <time>. Pay 6."


def test_media_is_matched_by_content(debugger, ask, refusal):
    image = {"type": "blob", "modality": "image", "mime_type": "image/png", "content": "iVBO-w0_"}
    run_id = debugger.send(*spans_of({"role": "user", "parts": [image]}, says("assistant", "A cat")))
    source = {"type": "base64", "media_type": "image/png", "data": "iVBO+w0/"}
    assert ask(run_id, user([{"type": "image", "source": source}]), form="messages")
    assert ask(run_id, user([{"type": "input_image", "image_url": "data:image/png;base64,iVBO+w0/"}]), form="responses")
    assert refusal(run_id, user([{"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBO+w0A"}}]))


def test_what_the_model_said_beside_a_call_may_be_dropped_but_not_changed(debugger, ask, refusal):
    call = ("a", "look", {})
    reply = {"role": "assistant", "parts": [{"type": "text", "content": "Let me look."}, *asks(call)["parts"]]}
    second = chat([says("user", "Go"), asks(call), answers("a", "ok")], says("assistant", "Done"))
    run_id = debugger.send(span(1, chat([says("user", "Go")], reply)), span(2, second))
    for text in (None, "Let me look."):
        assert ask(run_id, user("Go"), calling(call, text=text), result("a", "ok")).reply.text == "Done"
    assert refusal(run_id, user("Go"), calling(call, text="I refuse."), result("a", "ok"))


def test_a_failed_call_is_passed_over_for_its_retry(debugger, ask, refusal):
    failed = span(1, chat([says("user", "Go")]), error="429 Too many")
    assert ask(debugger.send(failed, span(2, chat([says("user", "Go")], says("assistant", "Ok")))), user("Go"))
    assert "429 Too many" in str(refusal(debugger.send(failed), user("Go")))


def test_equal_requests_get_the_last_answer_of_their_model(debugger, ask):
    replies = [("small", "No"), ("large", "Maybe"), ("small", "Yes")]
    calls = [chat([says("user", "Ready?")], says("assistant", text), model=model) for model, text in replies]
    run_id = debugger.send(*(span(n, each) for n, each in enumerate(calls, 1)))
    assert [ask(run_id, user("Ready?"), model=m).reply.text for m in ("small", "large", "x")] == ["Yes", "Maybe", "Yes"]
    assert [each.code for each in debugger.backend.stand_ins.describe(run_id).warnings] == ["several_answers"]


def test_the_nearest_call_is_named(debugger, refusal):
    prompts = ["You translate into French.", "You check the spelling.", "You write summaries."]
    calls = [chat([says("system", each), says("user", "Hi")], says("assistant", "Ok")) for each in prompts]
    run_id = debugger.send(*(span(n, each) for n, each in enumerate(calls, 1)))
    system = {"role": "developer", "content": "You check the grammar."}
    assert refusal(run_id, system, user("Hi")).take.number == 2
    system["content"] = prompts[2]
    assert "lacks message 2 (user)" in str(refusal(run_id, system))
    longer = refusal(run_id, system, user("Hi"), {"role": "assistant", "content": "Ok"}, user("More"))
    assert (longer.take.number, longer.difference.recorded, longer.difference.requested) == (3, None, "[assistant] Ok")


@pytest.mark.parametrize("filler", ["Be kind to all. ", "親切にしてください。"])
@pytest.mark.parametrize("size", [100, 10_000])
def test_the_diff_shows_the_change_in_a_long_prompt(debugger, refusal, filler, size):
    run_id = one_call(debugger, f"{filler * size}Never refund.{filler * size}")
    diff = refusal(run_id, user(f"{filler * size}Always\x1b[2J refund.{filler * size}")).difference.diff
    recorded, requested = diff.splitlines()
    assert "Never refund" in recorded
    assert "Always\\x1b[2J refund" in requested
    assert len(diff) < 900


@given(st.lists(st.sampled_from("abc"), min_size=90, max_size=300), st.data())
def test_a_changed_word_is_always_in_the_passages(words, data):
    at = data.draw(st.integers(0, len(words)))
    changed = [*words[:at], "NEW", *words[at + data.draw(st.integers(0, 3)) :]]
    assert any("NEW" in new for _, new in changed_passages(" ".join(words), " ".join(changed)))


def conversation(chance):
    """Rounds of parallel calls, each a name, arguments and a result."""

    def call(number):
        return chance.choice("fg"), {"n": number, "id": chance.choice([ONE, TWO])}, {"value": chance.random()}

    return [[call(number) for number in range(chance.randint(1, 3))] for _ in range(chance.randint(1, 4))]


def spelled(rounds, form, chance):
    """With new ids, other spacing and the results in any order."""

    def text(value):
        return json.dumps(value, indent=chance.choice([None, 2]), sort_keys=chance.random() < 0.5)

    history = [user([{"type": "text", "text": "Do"}, {"type": "text", "text": " the\n job "}])]
    for calls in rounds:
        calls = [(f"c{chance.random()}", *each) for each in calls]
        mixed = chance.sample(calls, len(calls))
        if form == "responses":
            history += [
                {"type": "function_call", "call_id": c, "name": n, "arguments": text(a)} for c, n, a, _ in calls
            ]
            history += [{"type": "function_call_output", "call_id": c, "output": text(r)} for c, *_, r in mixed]
        elif form == "messages":
            uses = [{"type": "tool_use", "id": c, "name": n, "input": a} for c, n, a, _ in calls]
            results = [{"type": "tool_result", "tool_use_id": c, "content": text(r)} for c, *_, r in mixed]
            history += [{"role": "assistant", "content": [{"type": "redacted_thinking"}, *uses]}, user(results)]
        else:
            history += [calling(*(each[:3] for each in calls)), *(result(c, text(r)) for c, *_, r in mixed)]
    return json.loads(json.dumps(history).replace(ONE, NEW).replace(TWO, NEWER))


@pytest.mark.parametrize("seed", range(15))
def test_any_spelling_matches_and_any_change_does_not(debugger, ask, refusal, seed):
    chance = random.Random(seed)
    rounds, turns = conversation(chance), [says("user", "Do the job")]
    for calls in rounds:
        turns.append(asks(*((f"id{at}", name, arguments) for at, (name, arguments, _) in enumerate(calls))))
        turns += [answers(f"id{at}", each[2]) for at, each in enumerate(calls)]
    run_id = debugger.send(*spans_of(*turns, says("assistant", "Done")))
    for form in ("chat/completions", "responses", "messages"):
        for count in range(len(rounds) + 1):
            assert ask(run_id, *spelled(rounds[:count], form, chance), form=form).take.number == count + 1
        changed = json.loads(json.dumps(rounds))
        chance.choice(chance.choice(changed))[chance.randint(1, 2)]["planted"] = 1
        difference = refusal(run_id, *spelled(changed, form, chance), form=form).difference
        assert difference.call == len(rounds) + 1
        assert "planted" in difference.requested


NAMES = ["role", "content", "type", "tool_calls", "function", "name", "id", "text", "output", "parts", "source"]
WORDS = ["user", "assistant", "tool", "text", "tool_result", "tool_use", "function_call", "item_reference", "", "{}"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=4),
    max_leaves=8,
)
FIELDS = ["system", "instructions", "tools", "model", "stream", "stream_options", "previous_response_id", "thinking"]


@pytest.fixture(scope="module")
def plain_run(debugger):
    return one_call(debugger, "Hi")


@given(
    messages=st.lists(st.dictionaries(st.sampled_from(NAMES), JUNK) | st.just(user("Hi")), max_size=3),
    fields=st.dictionaries(st.sampled_from([*FIELDS, "role", "config", "include"]), JUNK, max_size=3),
    form=st.sampled_from(["chat/completions", "responses", "messages"]),
)
def test_junk_is_answered_or_refused(ask, plain_run, messages, fields, form):
    try:
        said = ask(plain_run, *messages, form=form, **fields).reply.text
    except Refusal as refused:
        said = str(refused)
    assert said == "Fine" or said.startswith("This request")
