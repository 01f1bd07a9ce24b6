"""Seals the secret settings with a new key."""

from contextlib import ExitStack

from agent_debugger.access.audit import Deed
from agent_debugger.access.config import Config
from agent_debugger.access.gate import LOCAL
from agent_debugger.access.keys import new_key
from agent_debugger.access.vault import Vault, sealed_names
from agent_debugger.model.errors import CannotStart, DirectoryInUse
from agent_debugger.store.embedded.snapshots import require_record
from agent_debugger.store.opening import open_store


def rotate_key(config: Config) -> list[str]:
    """Gives the settings' names. A key that is kept outside comes from the user, so that none is ever printed."""
    if not config.store_url:
        require_record(config.data_dir)
    if config.encryption_key and not config.new_encryption_key:
        raise CannotStart(
            "The key comes from AGENT_ENCRYPTION_KEY. Make the next with `openssl rand -hex 32`, store it safely, "
            "and run this again with it in AGENT_NEW_ENCRYPTION_KEY."
        )
    if config.encryption_key and config.encryption_key.lower() == str(config.new_encryption_key).lower():
        raise CannotStart("AGENT_NEW_ENCRYPTION_KEY is the key in use. `openssl rand -hex 32` makes another.")
    with ExitStack() as opened:
        try:
            store = opened.enter_context(open_store(config.data_dir, config.store_address))
        except DirectoryInUse:
            raise DirectoryInUse(f"Another agent-debugger is using {config.data_dir}. Stop it first.") from None
        if store.peers.others():
            raise CannotStart(f"A backend is using {config.store_name}. Stop them all first.")
        Vault(store.settings, config).rotate(config.new_encryption_key or new_key())
        store.audit.append([Deed(LOCAL).entry("change", "encryption key", "rotated")])
        return sealed_names(store.settings.read())
