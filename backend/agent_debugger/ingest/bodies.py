"""Checks a JSON body against its type, with errors that name the field."""

import re
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from agent_debugger.ingest.density import check_brackets
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import BadJson, loads

Body = TypeVar("Body")


def parse_json(body: bytes) -> Any:
    """An empty body is an empty object."""
    check_brackets(body)
    try:
        return loads(body) if body.strip() else {}
    except BadJson as error:
        raise Invalid(f"The body is not valid JSON: {error}.") from None


def checked(value: Any, shape: type[Body], what: str = "The body") -> Body:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at ")
        field = path.strip("`").removeprefix("$.")
        place = f"in `{field}`" if field else "as a whole"
        choices = _choices(shape, field)
        raise Invalid(f"{what} is not valid {place}: {_plain(problem[:300])}.{choices}") from None


def _plain(problem: str) -> str:
    problem = re.sub(
        "^Object (missing|contains)", lambda m: "it lacks the" if m[1] == "missing" else "it has the", problem
    )
    return problem[0].lower() + problem[1:].replace("enum value", "value")


def _choices(shape: type, field: str) -> str:
    """`field` is a path, such as steps[0].type."""
    hint: Any = shape
    for name in re.findall("[a-z_]+", field):
        holder = next((each for each in _parts(hint) if isinstance(each, type) and name in get_type_hints(each)), None)
        hint = holder and get_type_hints(holder)[name]
    literals = [each for each in _parts(hint) if get_origin(each) is Literal]
    return f" Use one of: {', '.join(get_args(literals[0]))}." if literals else ""


def _parts(hint: Any) -> list[Any]:
    return [hint, *(part for argument in get_args(hint) for part in _parts(argument))]
