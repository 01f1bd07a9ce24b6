"""What a fork or a blame is asked to do."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, field

from agent_debugger.model.native import Id, Name

MAX_SAMPLES = 200
MAX_STEPS = 1000
MAX_CONCURRENCY = 16
MAX_DIFFERENCES = 50
DEFAULT_MAX_STEPS = 25
DEFAULT_MAX_COST_USD = 5.0

Samples = Annotated[int, Meta(ge=1, le=MAX_SAMPLES)]
Words = Annotated[str, Meta(min_length=1)]


class MessageEdit(Struct, forbid_unknown_fields=True):
    """Replaces the text of the message at `index`, or all its `parts`. `insert` puts a new one before it."""

    index: int
    content: str | list[Any] | None = None
    parts: list[Any] | None = None
    role: Name | None = None
    insert: bool | None = None
    remove: bool | None = None


class ToolResultEdit(Struct, forbid_unknown_fields=True):
    """Names a call by its id, its step, or its tool and perhaps its arguments. Later calls like it get this too."""

    tool_call_id: Id | None = None
    step_id: Id | None = None
    name: Name | None = None
    arguments: Any = None
    result: Any | UnsetType = UNSET
    error: Words | None = None


class ForcedCall(Struct, forbid_unknown_fields=True):
    """Without `arguments`, the model chooses them."""

    name: Name
    arguments: dict[str, Any] | None = None


class Edits(Struct, forbid_unknown_fields=True):
    """`messages` is a list of MessageEdit, texts by index, or a whole conversation in any provider's shape.

    `tool_results` is a list of ToolResultEdit, or results by tool-call id, step id or tool name.
    """

    system: str | None = None
    messages: list[dict[str, Any]] | dict[str, Any] | None = None
    tool_results: list[ToolResultEdit] | dict[str, Any] | None = None
    model: Name | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    settings: dict[str, Any] | None = None
    tools: list[dict[str, Any]] | None = None
    force_tool: Name | ForcedCall | None = None
    alternative: Annotated[int, Meta(ge=0)] | None = None


class Check(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A sample passes when all that is set holds, from the forked call on. Text is sought in answers, in any case."""

    tool: Name | None = None
    arguments: dict[str, Any] | None = None
    tool_absent: Name | None = None
    no_error: bool | None = None
    text_present: Words | None = None
    text_absent: Words | None = None
    # The last answer or, with `tool`, its last arguments are more like the first of these than the second.
    closer_to: Annotated[list[str], Meta(min_length=2, max_length=2)] | None = None


class Trial(Struct, forbid_unknown_fields=True):
    """What forks and blames have in common. `max_steps` counts one sample's model calls; the cost is of them all."""

    samples: Samples | None = None
    check: Check | None = None
    # For every sample, controls included: for an endpoint that does not serve the recorded model.
    model: Name | None = None
    max_steps: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None
    max_cost_usd: Annotated[float, Meta(ge=0, le=10**6)] | None = None
    concurrency: Annotated[int, Meta(ge=1, le=MAX_CONCURRENCY)] | None = None
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] | None = None
    # Other runs whose recorded tool results may be used too.
    results_from: Annotated[list[Id], Meta(max_length=20)] | None = None
    webhook: bool | None = None
    # Gives the user's recorded messages in turn, even after answers that they were not replies to.
    replay_user: bool | None = None


class ForkRequest(Trial):
    edits: Edits | None = field(default_factory=Edits)
    control: bool | None = None


class BlameRequest(Trial, kw_only=True):
    failing: Id
    passing: Id
    # The failing run's model call to fork. Otherwise, the first at which the two runs act differently.
    step_id: Id | None = None
    max_differences: Annotated[int, Meta(ge=1, le=MAX_DIFFERENCES)] | None = None


class SuppliedResult(Struct, forbid_unknown_fields=True):
    """`id` is that of a pending call, and may be left out when only one is pending."""

    id: Id | None = None
    result: Any | UnsetType = UNSET
    error: Words | None = None
