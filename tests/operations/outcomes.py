import json
from contextlib import closing

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend


def said(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def refusal(result):
    assert result.returncode == 1, result.stdout + result.stderr
    assert result.stderr.startswith("error: ")
    return result.stderr


def findings(result, *statuses):
    """Of `doctor --json`: each check's message, where it has one of those statuses."""
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    assert report["ok"] == all(each["status"] != "failed" for each in report["findings"])
    return {each["check"]: each["message"] for each in report["findings"] if each["status"] in statuses}


def opened(directory, **settings):
    return closing(Backend(Config(data_dir=directory, **settings)))
