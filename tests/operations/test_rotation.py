"""`rotate-key`."""

from contextlib import closing, suppress

import pytest

from agent_debugger.access import keys
from agent_debugger.access.config import Config
from agent_debugger.access.vault import Vault
from agent_debugger.model.errors import CannotStart
from agent_debugger.store.embedded.journal import SqliteSettings
from agent_debugger.store.embedded.store import EmbeddedStore
from tests.operations.outcomes import refusal, said

OLD, NEW = "0a" * 32, "1b" * 32
SECRETS = {"model_key": "sk-rotated-" + "k" * 6000, "redaction_key": "7c" * 32, "of_a_later_release": "kept-as-it-is"}


class Crash(Exception):
    pass


def sealed_in(store, config):
    """Gives the vault, and its ciphertexts."""
    vault = Vault(store.settings, config)
    store.settings.write(vault.sealed(SECRETS))
    return vault, [value for name, value in store.settings.read().items() if name.startswith("secret.")]


@pytest.mark.parametrize("variables", [{}, {"AGENT_ENCRYPTION_KEY": OLD, "AGENT_NEW_ENCRYPTION_KEY": NEW}])
def test_every_value_survives_and_no_old_ciphertext_does(command, tmp_path, variables):
    data = tmp_path / "data"
    before = Config(data_dir=data, **({"encryption_key": OLD} if variables else {}))
    with closing(EmbeddedStore(data)) as store:
        vault, ciphertexts = sealed_in(store, before)
        assert "Stop it" in refusal(command("rotate-key", **variables))
    (old_key,) = keys.known_keys(before)

    shown = said(command("rotate-key", **variables))
    assert "signs in" in shown and "Older backups" in shown
    after = Config(data_dir=data, **({"encryption_key": NEW} if variables else {}))
    assert keys.known_keys(after)[0] not in shown
    on_disk = b"".join(file.read_bytes() for file in data.iterdir() if file.is_file())
    assert [text for text in [old_key, *ciphertexts] if text[:24].encode() in on_disk] == []
    assert [file.stat().st_mode & 0o777 for file in data.glob("encryption.*")] == ([] if variables else [0o600])
    with closing(EmbeddedStore(data)) as store:
        assert Vault(store.settings, after).read().items() >= SECRETS.items()
        assert Vault(store.settings, after).sign("a cookie") != vault.sign("a cookie")
        with pytest.raises(CannotStart, match="is not the key"):
            Vault(store.settings, Config(data_dir=data, encryption_key=old_key))
    assert "AGENT_NEW_ENCRYPTION_KEY" in refusal(command("rotate-key", AGENT_ENCRYPTION_KEY=NEW))


@pytest.mark.parametrize("given", [{}, {"encryption_key": OLD, "new_encryption_key": NEW}], ids=["file", "variable"])
def test_a_crash_at_any_point_loses_nothing(tmp_path, monkeypatch, given):
    config = Config(data_dir=tmp_path, **given)
    steps = [(keys, "write_private"), (SqliteSettings, "rewrite"), (keys, "put_in_place")]

    def crashing(step, when):
        def run(*arguments):
            if when == "after":
                step(*arguments)
            elif when == "midway" and step.__name__ == "write_private":
                arguments[0].write_text("0a0a")
            raise Crash

        return run

    with closing(EmbeddedStore(tmp_path)) as store:
        vault, _ = sealed_in(store, config)
        for owner, name in steps:
            for when in ("before", "midway", "after"):
                with monkeypatch.context() as patch, suppress(Crash):
                    patch.setattr(owner, name, crashing(getattr(owner, name), when))
                    vault.rotate(NEW if given else keys.new_key())
                vault = Vault(store.settings, config)
                assert vault.read().items() >= SECRETS.items(), (name, when)
                assert not (tmp_path / "encryption.key.new").exists()
