"""Checks a page with axe-core, from the dashboard's own packages."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "dashboard" / "node_modules" / "axe-core" / "axe.min.js"
# The two schemes differ only in colour, so every other rule gives the same in both.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]


def assert_accessible(page):
    """Nothing serious or critical in the page as it stands, in dark and in light."""
    if not page.evaluate("'axe' in window"):
        # Not a script tag, which the Content-Security-Policy would refuse.
        page.evaluate(AXE.read_text())
    found = []
    for scheme, rules in [("dark", {"runOnly": COLOUR_RULES}), ("light", {})]:
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], **rules}
        violations = page.evaluate("(options) => axe.run(options).then((all) => all.violations)", options)
        found += [
            f"{scheme}, {violation['id']}: {node['html'][:200]}\n{node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:3]
        ]
    assert not found, "\n\n".join(found)
