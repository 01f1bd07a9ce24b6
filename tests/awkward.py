"""Values that programs forget about, and a way to put one in the place of a sound one."""

import copy

TEXTS = [
    *["", " ", "\0", "é\ud800", "🙂" * 5000, "İß\u202e\r\n", "'\"\\%_*,", "{", '{"a":', "[1]", "(?", "../.."],
    *["-1", "²", "nan", "1e999", "9" * 19, "9" * 5000, "f" * 32, "metadata.", 'metadata.a"].$*'],
    *["0001-01-01T00:00:00+23:59", "1970-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59"],
]
NUMBERS = [0, -1, 1.5, 5e-324, 1e308, 2**31, 2**63, -(2**63) - 1, 2**64, 10**400, float("nan"), float("inf")]
AWKWARD = [*TEXTS, *NUMBERS, None, True, [], [None], [[]], [{}], ["a", 1], {}, {"": None}, {"a": {"a": []}}]


def places(node, path=()):
    """The path of every value within a JSON value."""
    keys = list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    for key in keys:
        yield (*path, key)
        yield from places(node[key], (*path, key))


def replaced(node, path, value):
    if not path:
        return value
    changed = copy.copy(node)
    changed[path[0]] = replaced(node[path[0]], path[1:], value)
    return changed


def spoiled(document, random):
    return replaced(document, random.choice(list(places(document))), random.choice(AWKWARD))
