"""The entity graph, an entity's page, and two runs side by side."""

import random
import re

import pytest
from playwright.sync_api import expect

from agent_debugger.cli.demo import send_claim_checks
from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, player, selected_row, step_pane, tool

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def arms(server):
    return send_claim_checks(server.url, None)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name)


def upsert(id, label=None, **fields):
    return {"op": "upsert", "id": id, "label": label, **fields}


def open_graph(page, server, run_id, position=0):
    page.goto(f"{server.url}/runs/{run_id}?view=entities&step={server.steps(run_id, 'tool_call')[position]['id']}")
    return region(page, "Entities")


def test_the_overview_leads_through_the_graph_to_an_entitys_lineage(page, server, arms):
    page.goto(f"{server.url}/runs/{arms[1].check_run_id}?level=overview")
    expect(page.get_by_text("Check each claim of a draft against")).to_be_visible()
    page.get_by_role("link", name="Replay", exact=True).click()
    button(step_pane(page), "Entities").click()
    page.keyboard.press("Home")
    expect(step_pane(page)).to_contain_text("No entity yet")

    button(page, "Next change").click()
    graph = region(page, "Entities")
    first = link(graph, "The Alder Bridge reopened")
    expect(graph.get_by_role("link")).to_have_count(1)
    expect(first).to_have_accessible_name(re.compile("confidence 50% this step: proposed"))
    place = first.get_attribute("style")
    player(page).get_by_label("Speed").select_option("100")
    button(player(page), "Play").click()
    expect(player(page)).to_contain_text("Ended")
    expect(graph.get_by_role("link")).to_have_count(9)
    expect(first).to_have_accessible_name(re.compile("confidence 97%$"))
    assert first.get_attribute("style") == place
    expect(graph.get_by_text("loveliest")).to_have_css("text-decoration-line", "line-through")
    assert_accessible(page)

    link(graph, "The repairs cost").click()
    expect(region(page, "Source text")).to_contain_text(re.compile("from the user's message.*exact"))
    expect(region(page, "Source text").locator("mark")).to_have_text(re.compile("^The repairs cost €4.2 million"))
    expect(region(page, "Confidence over time").get_by_role("link")).to_have_text(["50%", "65%", "4%"])
    deeds = ["proposed", "read", "matched", "linked", "judged", "read", "judged", "linked"]
    expect(region(page, "Steps").locator(".tag")).to_have_text(deeds)
    assert_accessible(page)

    link(region(page, "Links"), "Correction: €3.85 million").click()
    page.reload()
    expect(region(page, "Source text")).to_contain_text("was not found in any earlier message")
    link(region(page, "Steps"), "Lineage").click()
    expect(selected_row(page)).to_contain_text('claim_id="claim-3"')
    expect(step_pane(page).get_by_role("article").filter(has_text="no source")).to_contain_text("€3.85 million")


def test_an_entity_of_a_session_has_the_steps_of_all_its_runs(page, server, arms):
    page.goto(f"{server.url}/entity?session={arms[1].session_id}&id=correction-2")
    expect(region(page, "Source text")).to_contain_text("a document from retrieval")
    link(region(page, "Steps"), "publish_correction").click()
    expect(page).to_have_url(re.compile(f"/session\\?id={arms[1].session_id}&step={arms[1].publish_run_id}"))
    button(step_pane(page), "Entities").click()
    expect(link(region(page, "Entities"), "this step: matched")).to_contain_text("380 metres")


def test_the_list_agrees_with_the_servers_state_after_any_changes(page, server):
    chance, ids = random.Random(6), ["a", "b & c", "__proto__", "d/e?", MARKUP]

    def change():
        id, to = chance.choice(ids), chance.choice(ids)
        rated = upsert(id, confidence=chance.randrange(100) / 100)
        linked, deleted = {"op": "link", "id": id, "to": to}, {"op": "delete", "id": id}
        return chance.choice([rated, rated, upsert(id), linked, linked, deleted, deleted | {"to": to}])

    run_id = server.record([tool(f"edit {n}", changes=[change() for _ in range(5)]) for n in range(12)])
    listed = open_graph(page, server, run_id, -1)
    expect(listed.get_by_role("link")).to_have_count(len(ids))
    button(page, "List").click()
    standing = listed.locator("article[data-deleted=false]")
    for step in reversed(server.steps(run_id, "tool_call")):
        expect(step_pane(page).get_by_role("heading", name=step["name"], exact=True)).to_be_visible()
        state = server.get(f"/api/steps/{step['id']}/state")
        shown = standing.evaluate_all(
            """(rows) => rows.map((row) => [
                row.querySelector("a").textContent,
                row.querySelector(".push")?.textContent ?? null,
                [...row.querySelectorAll("p")].map((line) => line.textContent).sort(),
            ])"""
        )
        assert sorted(shown) == sorted(as_listed(entity, state["links"]) for entity in state["entities"])
        page.keyboard.press("k")


def as_listed(entity, links):
    confidence = None if entity["confidence"] is None else f"confidence {entity['confidence']:.0%}"
    return [
        entity["id"],
        confidence,
        sorted(f"linked to → {each['to']}" for each in links if each["id"] == entity["id"]),
    ]


def test_a_large_graph_follows_the_step_fits_on_demand_and_says_where_it_stops(page, server):
    changes = [upsert(f"e{n}", f"Thing {n}") for n in range(510)]
    changes += [{"op": "link", "id": f"e{n - n % 10}", "to": f"e{n}"} for n in range(510) if n % 10]
    run_id = server.record([tool("load", changes=changes), tool("look", reads=["e495"])])
    graph = open_graph(page, server, run_id, -1)
    nodes = graph.locator("a")
    expect(nodes).to_have_count(500)
    expect(step_pane(page)).to_contain_text("The drawing stops at 500 entities")
    expect(nodes.nth(495)).to_be_in_viewport()
    expect(nodes.first).not_to_be_in_viewport()
    button(page, "Fit").click()
    expect(nodes.first).to_be_in_viewport()
    expect(nodes.last).to_be_in_viewport()

    button(page, "List").click()
    page.get_by_label("Find an entity").fill("thing 509")
    expect(graph.get_by_role("link")).to_have_text(["Thing 509"])


def test_a_guess_is_marked_and_an_absence_explained(page, server, expected_failures):
    plain = server.record([tool("find", input={"user_id": "u-81"}, output={"order_id": "A-1007"})])
    link(open_graph(page, server, plain), "order A-1007").click()
    expect(page.get_by_role("heading", name="order A-1007")).to_be_visible()
    expect(region(page, "Source text")).to_contain_text("from the result of find")
    link(page, "Show in the graph").click()
    expect(step_pane(page)).to_contain_text("guessed from ids in tool calls")

    open_graph(page, server, server.record([tool("wait")]))
    expect(step_pane(page)).to_contain_text(re.compile("This run has no entities.*agent_debugger.changes"))
    expected_failures.append("404")
    page.goto(f"{server.url}/entity?run={plain}&id=nothing")
    expect(page.get_by_role("heading", name="This run has no entity “nothing”")).to_be_visible()


def test_two_arms_play_side_by_side_with_no_replay_on_the_server(page, server, arms):
    methods = set()
    page.on("request", lambda request: methods.add(request.method))
    page.goto(f"{server.url}/diff?a={arms[0].check_run_id}&b={arms[1].check_run_id}")
    link(page, "Play side by side").click()
    spoken, differing = player(page).locator("[aria-live]"), region(page, "Entities that differ")
    expect(spoken).to_have_text("Step 1 of 41, equal: gpt-4.1 in A, gpt-4.1 in B. Paused.")
    page.keyboard.press("e")
    expect(spoken).to_contain_text("different: ask_judge in A")
    expect(differing).to_have_text("No entity differs so far.")

    for key in "+++++ ":
        page.keyboard.press(key)
    expect(spoken).to_contain_text(re.compile("Step 41 of 41.*Ended"))
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(f"step={arms[1].ruling_step_id}"))
    page.reload()
    expect(region(page, "Paired steps")).to_contain_text("€3.85 million")
    expect(differing.get_by_role("button")).to_have_text(
        [re.compile("differs The repairs cost.*confidence 45% in A, 4% in B"), re.compile("only in B Correction: €3")]
    )
    link(region(page, "Entities of run A"), "The repairs cost").focus()
    expect(region(page, "Entities of run B").locator("[data-pointed=true]")).to_contain_text("The repairs cost")
    assert_accessible(page)
    assert methods == {"GET"}


def test_entities_are_paired_by_a_label_only_where_it_is_unique(page, server):
    first = [upsert("a1", "The Lock"), upsert("a2", "Twin"), upsert("a3", "Twin")]
    a = server.record([tool("note", changes=first), tool("late", changes=[upsert("both")])])
    second = [upsert("b1", "the  lock"), upsert("b2", "Twin"), upsert("both")]
    b = server.record([tool("note", changes=second)])
    page.goto(f"{server.url}/side-by-side?a={a}&b={b}")
    expect(link(page, "paired by label, a guess")).to_contain_text(["The Lock", "the lock"])
    notes = region(page, "Entities that differ").locator(".tag")
    expect(notes).to_have_text(["only in A", "only in A", "not yet in A", "only in B"])
    page.keyboard.press("End")
    expect(region(page, "Paired steps")).to_contain_text("Run B has no such step")
    expect(notes).to_have_text(["only in A", "only in A", "only in B"])
