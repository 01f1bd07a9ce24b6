"""The coordinator and the three agents that it calls as tools."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from agent_debugger.cli.demo.agent import Agent, Script
from agent_debugger.cli.demo.claims import material, scripts
from agent_debugger.cli.demo.claims.desk import Desk
from agent_debugger.cli.demo.tools import Tool


def coordinator(desk: Desk, session_id: str, judge_prompt: str, script: Script) -> Agent:
    def member(name: str, instructions: str, script: Script, *functions: Callable[..., Any]) -> Agent:
        return Agent(
            name=name,
            version="0.3.0",
            instructions=instructions,
            model="gpt-4.1-mini",
            script=script,
            recorder=desk.recorder,
            conversation_id=session_id,
            tools=[Tool(function, milliseconds=20) for function in functions],
        )

    def claims() -> str:
        return json.dumps(list(desk.claims.values()), ensure_ascii=False)

    def ask_extractor(draft: str) -> dict[str, str]:
        """Have the extractor put a draft's claims on the desk."""
        return {"report": member("extractor", material.EXTRACTOR, scripts.extract, desk.add_claim).run(draft)}

    def ask_matcher() -> dict[str, str]:
        """Have the matcher find a record for each claim on the desk."""
        tools = (desk.search_archive, desk.attach_record, desk.drop_claim)
        return {"report": member("matcher", material.MATCHER, scripts.match_records, *tools).run(claims())}

    def ask_judge() -> dict[str, str]:
        """Have the judge rule on each claim on the desk."""
        return {"report": member("judge", judge_prompt, partial(scripts.judge, judge_prompt), desk.rule).run(claims())}

    tools = (ask_extractor, ask_matcher, ask_judge, desk.save_findings, desk.recall_findings, desk.publish_correction)
    return replace(member("scripted-claim-checker", material.COORDINATOR, script, *tools), model="gpt-4.1")
