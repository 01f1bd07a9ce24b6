"""What the rest of the backend may ask of storage.

An engine needs no global sequence, no update in place and no transaction across tables. Every method may be
called from any thread, and raises Unavailable when the storage behind it fails. In each backend, Runs and Search
have one writer at a time. tests/store holds the suite that every engine passes.
"""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import BinaryIO, Literal, Protocol

from agent_debugger.model.annotations import Annotation, AnnotationFilter
from agent_debugger.model.audit import AuditEntry, AuditFilter, AuditPage
from agent_debugger.model.runs import NEWEST_FIRST, Facets, Order, Run, RunFilter
from agent_debugger.model.search import Document, Phrase
from agent_debugger.model.sessions import Session
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Step, StepHead, StepRow
from agent_debugger.store.analytics import Analytics

Signal = Literal["traces", "logs"]


@dataclass(slots=True)
class Chunk:
    """One run's share of one request. proto/README.md gives the format."""

    id: str
    run_id: str
    signal: Signal
    received_at: int
    spans: int
    raw_size: int
    data: bytes


@dataclass(slots=True)
class Pending:
    """Work for the indexer: one new chunk or, with no `chunk_id`, a whole run that must be read again."""

    ticket: str
    run_id: str
    chunk_id: str | None
    spans: int
    raw_size: int


@dataclass(slots=True)
class Backlog:
    """The pending chunks, all together."""

    spans: int
    raw_size: int
    oldest_queued_at: int | None


@dataclass(slots=True)
class Holding:
    """Stored bytes, and when this server last stored some of them. An import may say that they came earlier."""

    size: int
    stored_at: int


class Chunks(Protocol):
    def chunk_ids(self, run_id: str) -> list[str]:
        """In order of arrival."""

    def chunks(self, run_id: str, ids: Collection[str]) -> list[Chunk]:
        """Those of the chunks that exist, in order of arrival. `data` may have been compressed anew."""

    def chunk_ids_of(self, run_ids: Collection[str]) -> dict[str, list[str]]:
        """`chunk_ids` in one query, of each run that has any."""

    def chunks_of(self, ids: Mapping[str, Collection[str]]) -> list[Chunk]:
        """`chunks` in one query, by run."""


class Journal(Chunks, Protocol):
    def append(self, chunks: Sequence[Chunk]) -> None:
        """On return the chunks are on disk and pending. One that is already there, or barred, changes nothing."""

    def pending(
        self, limit: int, run_id: str | None = None, but: Collection[str] = (), own: bool = False
    ) -> list[Pending]:
        """Work that is not done, but for those tickets. Oldest first, with background work after the rest.

        With `own`, only of the runs that this backend indexes.
        """

    def pending_of(self, run_ids: Collection[str], but: Collection[str] = ()) -> list[Pending]:
        """All that of those runs, in the same order."""

    def background_count(self) -> int:
        """The runs that a rebuild has yet to do."""

    def backlog(self, but: Collection[str] = (), own: bool = False) -> Backlog:
        """Leaves out background work, and those tickets."""

    def done(self, tickets: Collection[str]) -> None:
        """Need not be durable: work that comes back is harmless."""

    def requeue(self) -> None:
        """Makes every run pending, as background work."""

    def requeue_run(self, run_id: str) -> str:
        """Durably makes one run pending, as background work, and gives the ticket."""

    def span_counts(self, run_ids: Collection[str]) -> dict[str, int]:
        """The spans in all chunks of each run that has a chunk."""

    def sizes(self) -> dict[str, int]:
        """The stored bytes of each run's chunks."""

    def stored_before(self, moment: int) -> list[str]:
        """The runs that have got nothing since."""

    def without_spans(self) -> list[str]:
        """The runs that have only logs."""

    def holdings(self, run_ids: Collection[str] | None = None) -> dict[str, Holding]:
        """Of those runs, or all, that have a chunk."""

    def chunk_holdings(self, run_id: str) -> dict[str, Holding]:
        """By chunk, each with its `received_at`. For NO_RUN."""

    def erase(self, run_ids: Collection[str]) -> None:
        """Durably removes the runs' chunks, and makes the runs pending so that what was derived goes too."""

    def erase_chunks(self, run_id: str, ids: Collection[str]) -> None:
        """Durably removes them, and makes each pending. For NO_RUN."""

    def bar(self, run_ids: Collection[str], until: int) -> None:
        """Durably keeps out these runs' chunks until then."""

    def barred(self, run_ids: Collection[str]) -> set[str]: ...

    def admit(self, run_ids: Collection[str]) -> None:
        """Ends their bars. It writes nothing if there are none."""


@dataclass(slots=True)
class RunVersion:
    """A run as it now is. Unless `whole`, `steps` holds only the steps that changed."""

    run: Run
    steps: list[StepRow]
    removed_step_ids: list[str]
    whole: bool
    traits: list[str] = field(default_factory=list)


@dataclass(slots=True)
class RunPage:
    runs: list[Run]
    next_cursor: str | None


@dataclass(slots=True)
class SessionPage:
    sessions: list[Session]
    next_cursor: str | None


@dataclass(slots=True)
class Ties:
    """What a run belongs to."""

    id: str
    user_id: str | None = None
    session_id: str | None = None
    forked_from: str | None = None
    fork_id: str | None = None
    has_agent: bool = False
    has_ended: bool = False


TiedBy = Literal["id", "user_id", "session_id", "forked_from"]


class Runs(Protocol):
    """A run that is `running` reads as `incomplete` once it has been silent for too long."""

    def replace(self, versions: Sequence[RunVersion], removed_run_ids: Collection[str] = ()) -> None:
        """Later versions win. Writing one twice changes nothing."""

    def replace_scores(self, scores: dict[str, list[Score]]) -> None:
        """By where they were recorded: a run, whose removal removes them, or a chunk of logs that have no run."""

    def get(self, run_ids: Collection[str]) -> dict[str, Run]: ...

    def page(self, where: RunFilter, limit: int, cursor: str | None = None, order: Order = NEWEST_FIRST) -> RunPage:
        """Unknown values come last, and equal ones newest first. Raises Invalid for a cursor that it did not give."""

    def sessions(self, where: RunFilter, limit: int, cursor: str | None = None) -> SessionPage:
        """Those with a run that meets `where`, the latest active first. Each sums up all its runs with an agent."""

    def facets(self, limit: int) -> Facets:
        """Of the runs that have an agent and are no forks."""

    def ids(self, where: RunFilter) -> list[str]: ...

    def in_sessions(self, session_ids: Collection[str]) -> dict[str, list[str]]:
        """The ids of all runs, oldest first, of each session that has any."""

    def ties(self, by: TiedBy, values: Collection[str]) -> list[Ties]:
        """Of the runs, with or without an agent, that have one of these values."""

    def all_ties(self) -> list[Ties]: ...

    def without_agent(self) -> list[str]: ...

    def links(self, run_ids: Collection[str]) -> set[tuple[str, str]]:
        """Each run and the `linked_run_id` of one of its steps, where either is among these."""

    def warned(self, code: str) -> dict[str, str]:
        """The message of each run that has this warning."""

    def score_sources(self) -> set[str]:
        """Where scores were recorded."""

    def scores_about(self, run_ids: Collection[str]) -> dict[str, set[str]]:
        """By where they were recorded, the response ids that scores name and that no run but these has."""

    def steps(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[Step]:
        """In order, each with its index."""

    def step_rows(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StepRow]:
        """The same steps, with their sources."""

    def find_steps(self, step_ids: Collection[str]) -> dict[str, StepRow]:
        """Steps of any runs, each with its index."""

    def step_heads(self, step_ids: Collection[str]) -> dict[str, StepHead]: ...

    def steps_naming(self, step_id: str, limit: int) -> list[str]:
        """The ids of the steps, in any runs, that have this one among their `named_causes`, earliest first."""

    def steps_linking(self, run_id: str, limit: int) -> list[str]:
        """The ids of the steps whose `linked_run_id` is this run, earliest first."""

    def calls_answered_by(self, response_ids: Collection[str], since: int, until: int) -> list[StepRow]:
        """The steps with one of those response ids that begin between those times, without their indexes."""


@dataclass(slots=True)
class Match:
    run_id: str
    step_id: str | None


class Search(Protocol):
    """Words are those of model/words.py. Changes take effect in order, and show once they are committed."""

    def put(self, documents: Sequence[Document], replacing: bool) -> None:
        """`replacing` must be set when the index may already hold a document of the same step."""

    def remove(self, run_id: str) -> None: ...

    def commit(self) -> None:
        """Durable on return. After any failure, everything since the last commit is discarded."""

    def find(
        self,
        phrases: Sequence[Phrase],
        limit: int,
        offset: int = 0,
        runs: Collection[str] | RunFilter | None = None,
        kinds: Collection[str] | None = None,
    ) -> list[Match]:
        """The documents that hold every phrase, newest first. `runs` are ids, or those that meet a filter."""

    def narrowed(self, where: RunFilter, sought: Mapping[Phrase, set[str]]) -> RunFilter:
        """To the runs that hold each phrase anywhere, or are among the ids that it comes with."""


@dataclass(slots=True)
class AnnotationPage:
    annotations: list[Annotation]
    next_cursor: str | None


class Annotations(Protocol):
    """Every change is durable, and searchable, on return. Words are those of model/words.py."""

    def put(self, annotations: Sequence[Annotation]) -> None:
        """One whose id is already there replaces it only with a later `updated_at`."""

    def get(self, ids: Collection[str]) -> dict[str, Annotation]: ...

    def of(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> list[Annotation]:
        """All on those runs and their steps, and on those sessions themselves, oldest first."""

    def page(
        self, where: AnnotationFilter, limit: int, cursor: str | None = None, newest_first: bool = False
    ) -> AnnotationPage:
        """In order of creation. Raises Invalid for a cursor that it did not give."""

    def targets(self, phrase: Phrase) -> tuple[set[str], set[str]]:
        """The runs, and the sessions, with an annotation that holds the phrase."""

    def remove(self, annotation_id: str) -> None:
        """With its replies."""

    def erase(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> None:
        """Removes what `of` gives."""


class Narrations(Protocol):
    """A model's sentences about a run. They cost time and money, so they outlive a rebuild."""

    def get(self, run_id: str, keys: Collection[str]) -> dict[str, str]:
        """Those that are there."""

    def put(self, run_id: str, sentences: dict[str, str]) -> None:
        """By key. A later sentence replaces an earlier one."""

    def erase(self, run_ids: Collection[str]) -> None: ...


@dataclass(slots=True)
class StoredFork:
    """`run_id` is the run that was forked."""

    id: str
    run_id: str
    created_at: int
    is_running: bool
    body: bytes


class Forks(Protocol):
    """What was asked of each fork, and how it went. Its samples are runs in the journal. Changes are durable."""

    def put(self, fork: StoredFork, resumption: bytes | None = None) -> None:
        """Replaces both. `resumption` is what a fork that waits needs to go on, and may be large."""

    def get(self, fork_id: str) -> StoredFork | None: ...

    def resumption(self, fork_id: str) -> bytes | None: ...

    def of(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StoredFork]:
        """Newest first."""

    def of_runs(self, run_ids: Collection[str]) -> list[StoredFork]: ...

    def running(self) -> list[StoredFork]:
        """But for those that another backend is running."""

    def mentioning(self, text: str) -> list[StoredFork]:
        """Those whose body holds this text."""

    def remove(self, fork_id: str) -> None: ...

    def erase(self, run_ids: Collection[str]) -> None:
        """Removes the forks of these runs."""


class Audit(Protocol):
    def append(self, entries: Sequence[AuditEntry]) -> None:
        """Durable on return. One that is already there changes nothing."""

    def page(self, where: AuditFilter, limit: int, cursor: str | None = None) -> AuditPage:
        """Newest first. Raises Invalid for a cursor that it did not give."""

    def remove_before(self, moment: datetime) -> int:
        """Gives how many there were."""


class Settings(Protocol):
    """What people configure, and what the server keeps for itself."""

    def read(self) -> dict[str, str]: ...

    def write(self, changes: dict[str, str | None]) -> None:
        """All or none, and durable on return. None removes a key."""

    def rewrite(self, changes: dict[str, str | None]) -> None:
        """Likewise, and no earlier value of any key stays on disk. For when nothing else uses the store."""


# Runs that a reader waits for, runs that were erased, or forks to cancel.
Topic = Literal["wanted", "erased", "cancel"]


@dataclass(slots=True)
class Message:
    topic: Topic
    ids: list[str]


class Peers(Protocol):
    """The other backends on this store. They share out the runs, so that each has one indexer at a time.

    Once this backend's claim has lapsed, an indexer's writes raise Superseded until it has regrouped.
    """

    @property
    def id(self) -> str:
        """Of this backend."""

    @property
    def may_come(self) -> bool:
        """False for an engine that admits no second backend."""

    @property
    def are_there(self) -> bool: ...

    @property
    def leads(self) -> bool:
        """One backend does the chores of the whole store."""

    @property
    def must_regroup(self) -> bool: ...

    def others(self) -> list[str]:
        """The ids of those that are alive. Unlike `are_there`, it asks the store."""

    def indexes(self, run_id: str) -> bool: ...

    def join(self, is_server: bool) -> None:
        """Closing the store leaves."""

    def renew(self) -> None:
        """Each second, to keep the claim and to learn who is there."""

    def regroup(self) -> None:
        """Gives up and takes over runs. The indexer must have no write under way, and remember no run."""

    def tell(self, topic: Topic, ids: Collection[str]) -> None: ...

    def news(self) -> list[Message]:
        """What the others have told since the last call."""


@dataclass(slots=True)
class Snapshot:
    """All that is not derived, in its engine's own form. Closing the file frees its space."""

    engine: str
    file: BinaryIO
    runs: int
    spans: int


class Store(Protocol):
    """Runs and search are derived. When either is lost, the store starts it anew and requeues the journal."""

    @property
    def journal(self) -> Journal: ...

    @property
    def runs(self) -> Runs: ...

    @property
    def analytics(self) -> Analytics: ...

    @property
    def search(self) -> Search: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def annotations(self) -> Annotations: ...

    @property
    def narrations(self) -> Narrations: ...

    @property
    def forks(self) -> Forks: ...

    @property
    def audit(self) -> Audit: ...

    @property
    def peers(self) -> Peers: ...

    def snapshot(self) -> Snapshot:
        """Of all that was durable at the call. No writer waits for it. Raises Conflict when it cannot be made."""

    def disk_space(self) -> tuple[int, int]:
        """The bytes that it takes in all, and those that are still free."""

    def record_bytes(self) -> tuple[int, int]:
        """The stored bytes of all chunks, and of those of the runs that have an agent."""

    def chunk_opener(self) -> Callable[[], Chunks] | None:
        """What another process unpickles and calls to read the chunks. None if the engine has no second process."""

    def compact(self, quiet_since: int, stopping: threading.Event) -> bool:
        """Stores some runs that have got nothing since then in less space, and says if it did. No read can tell."""

    def shrink(self, stopping: threading.Event) -> None:
        """Hands back the space of what was removed. All else goes on meanwhile, and a crash loses nothing.

        One at a time, with `purge` and `compact`. All raise Unavailable soon after `stopping` is set.
        """

    def purge(self, stopping: threading.Event) -> None:
        """Also sees to it that no file holds anything of the runs and writings that were removed before the call."""

    def close(self) -> None: ...
