"""Puts the parts together. The HTTP and gRPC fronts are thin layers over one Backend."""

from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from typing import Any

from agent_debugger.access.audit import Trail
from agent_debugger.access.chores import Chores
from agent_debugger.access.config import Config
from agent_debugger.access.gate import Gate
from agent_debugger.access.preferences import Preferences
from agent_debugger.access.secrecy import without_secrets
from agent_debugger.access.vault import Vault
from agent_debugger.api.bundle import VIEWER
from agent_debugger.api.sharing import RENEW_SECONDS, Sharing
from agent_debugger.api.tally import Tally
from agent_debugger.debug.diff.sides import Sides
from agent_debugger.debug.export.anonymous import Anonymiser
from agent_debugger.debug.export.formats import Export, export
from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.replay.sessions import Sessions
from agent_debugger.debug.review.writing import Review
from agent_debugger.debug.timelines import Timelines
from agent_debugger.erasure.eraser import Eraser
from agent_debugger.erasure.purge import QUIET_SECONDS, Purge
from agent_debugger.erasure.retention import Retention
from agent_debugger.index.follower import Follower
from agent_debugger.ingest.limits import NativeLimits
from agent_debugger.ingest.native import NativeReceiver
from agent_debugger.ingest.otlp import OtlpReceiver
from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.ingest.writer import Writer
from agent_debugger.insights.flags import Flagger
from agent_debugger.model.errors import CannotStart, Unavailable
from agent_debugger.model.exports import ExportFormat
from agent_debugger.store.opening import open_store
from agent_debugger.store.protocols import Store, Topic
from agent_debugger.store.scratch import clear_scratch
from agent_debugger.whatif.forks.deletion import Branches
from agent_debugger.whatif.forks.service import ForkService
from agent_debugger.whatif.recording.reading import Library
from agent_debugger.whatif.stand_in.service import StandIns


class Backend:
    def __init__(self, config: Config, forget_secrets: bool = False, is_serving: bool = False) -> None:
        """Raises CannotStart. Only a server is worth the start of a worker process."""
        self.config = config
        with ExitStack() as opened:
            self.store: Store = opened.enter_context(open_store(config.data_dir, config.store_address))
            clear_scratch(config.data_dir)
            try:
                self._join(is_serving, opened)
                vault = Vault(self.store.settings, config, forget_secrets)
                self.preferences = Preferences(self.store.settings, vault, config)
                self.gate = Gate(config, self.store.settings, vault, self.preferences)
                self.flagger = Flagger(self.store)
                self.follower = Follower(self.store, with_worker=is_serving and config.index_worker)
                self.recordings = Recordings(self.store, self.follower)
                self.sides = Sides(self.recordings)
                self.follower.on_written = self.sides.notice
                self.follower.start(self.preferences.prices)
            except Unavailable as error:
                raise CannotStart(str(error)) from error
            opened.callback(self.follower.stop)
            self.redaction = Redaction(lambda: self.preferences.redaction)
            self.trail = Trail(self.store.audit, lambda text: self.redaction.text(without_secrets(text)))
            opened.callback(self.trail.close)
            self.sides.start()
            opened.callback(self.sides.stop)
            self.review = Review(self.recordings, self.redaction)
            self._writer = Writer(self.store.journal, self.follower.wake, self.redaction, self.follower.backlog)
            self.library = Library(self.recordings)
            try:
                self.forks = ForkService(self.library, self._writer, self.preferences)
            except Unavailable as error:
                raise CannotStart(str(error)) from error
            opened.callback(self.forks.close)
            self._opened = opened.pop_all()

        journal = self.store.journal
        self.stand_ins = StandIns(self.library, self.preferences, self.redaction)
        self.otlp = OtlpReceiver(journal, self._writer)
        self.native = NativeReceiver(
            journal, self._writer, NativeLimits(config.max_step_size, config.max_steps_per_run)
        )
        self.anonymiser = Anonymiser(self.store, self.redaction, lambda: self.preferences.prices, config.data_dir)
        self.tally = Tally(self.redaction.text)
        self.timelines = Timelines(self.recordings)
        self.replays = Sessions(self.timelines)
        self._start_erasure()
        self._start_sharing()
        leaders = map(self._if_leading, [self.retention.apply, self.purge.start_if_due])
        self.chores = Chores([self.gate.tokens.save_uses, self.gate.sign_ins.save, self.eraser.finish, *leaders])
        self._opened.callback(self.chores.stop)
        leftovers = [self._if_leading(self.forks.close_leftovers)] if self.store.peers.may_come else []
        compaction = Chores([self.purge.compact, *leftovers], QUIET_SECONDS)
        if is_serving:
            compaction.do_now()
        self._opened.callback(compaction.stop)
        self._opened.callback(self.purge.stop)

    def check_health(self) -> None:
        """Raises Unavailable. After a failed write, it tries one, so that health returns without any traffic."""
        if self._writer.failure:
            self.store.settings.write({"write_probe": "x" * (1 << 20)})
            self.store.settings.write({"write_probe": None})
            self._writer.failure = None
        if failure := self.follower.failure:
            raise Unavailable(failure)

    def export(self, selection: Selection, name: str | None, format: ExportFormat, anonymise: bool) -> Export:
        if anonymise:
            return self.anonymiser.export(selection, name, format, VIEWER)
        return export(self.timelines, selection.named(name), format, VIEWER)

    def change_settings(self, body: Any) -> None:
        self.preferences.change(body)
        self.sharing.wait_for_others()
        self.follower.use_prices(self.preferences.prices)
        self.forks.follow_settings()
        self.chores.do_now()

    def delete_run(self, given_id: str) -> None:
        self.eraser.erase_runs([self.recordings.run(given_id).id])

    def close(self) -> None:
        with suppress(Unavailable):
            self.gate.sign_ins.save()
            self.gate.tokens.save_uses()
        self._opened.close()

    def _start_erasure(self) -> None:
        store, follower = self.store, self.follower
        self.eraser = Eraser(store, follower, Branches(store.forks, self.forks), self.review.lock, self._forget)
        self.purge = Purge(store, follower, self.eraser)
        self.retention = Retention(store, follower, self.eraser, self.purge, self.trail, self.preferences.retention)
        with suppress(Unavailable):  # It is a chore too.
            self.eraser.finish()

    def _join(self, is_serving: bool, opened: ExitStack) -> None:
        peers = self.store.peers
        peers.join(is_serving)
        if peers.may_come:
            opened.callback(Chores([peers.renew], RENEW_SECONDS).stop)

    def _start_sharing(self) -> None:
        loaders = [self.preferences.load, self.gate.tokens.load, self.gate.sign_ins.load, self.flagger.load_rules]
        loaders += [lambda: self.follower.adopt_prices(self.preferences.prices), self.forks.follow_settings]
        listeners: dict[Topic, Callable[[list[str]], object]] = {
            "wanted": lambda run_ids: self.follower.hurry(set(run_ids)),
            "erased": self._forget,
            "cancel": lambda fork_ids: self.forks.stop(*fork_ids),
        }
        self.sharing = Sharing(self.store, loaders, listeners)
        self._opened.callback(self.sharing.stop)

    def _if_leading(self, chore: Callable[[], object]) -> Callable[[], object]:
        return lambda: self.store.peers.leads and chore()

    def _forget(self, run_ids: Collection[str]) -> None:
        self.replays.forget(run_ids)
        for memory in (self.native, self.timelines, self.sides.kept, self.library):
            for run_id in run_ids:
                memory.forget(run_id)
