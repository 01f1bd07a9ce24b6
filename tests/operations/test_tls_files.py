"""Certificates and keys as people save them, and whose word is taken for an address."""

from ipaddress import ip_network

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, NoEncryption, PrivateFormat

from agent_debugger.access.config import Config
from agent_debugger.access.proxies import client_address
from agent_debugger.access.tls import load_identity
from agent_debugger.model.errors import CannotStart
from tests.operations.certificates import issue

AUTHORITY = issue("authority", is_authority=True)
OWN = issue("localhost", AUTHORITY)
CHAIN = OWN.pem + AUTHORITY.pem


def key_as(encoding=Encoding.PEM, form=PrivateFormat.PKCS8, password=None, key=OWN.key):
    return key.private_bytes(encoding, form, BestAvailableEncryption(password) if password else NoEncryption())


def load(folder, certificate, key):
    files = {
        name: content for name, content in {"tls_cert": certificate, "tls_key": key}.items() if content is not None
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return load_identity(Config(**{name: folder / name for name in files}))


def test_files_as_people_save_them(tmp_path):
    for change in [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("Bag Attributes: Größe\n" + text.replace("\n", "\n    ")).encode("cp1252"),
        lambda text: text.replace("\n", "\\n").encode(),
        lambda text: text.replace("-----\n-----", "-" * 10).strip().encode(),
    ]:
        identity = load(tmp_path, change(CHAIN.decode()), change(OWN.key_pem.decode()))
        assert identity.chain == [OWN.certificate, AUTHORITY.certificate]
    assert load(tmp_path, AUTHORITY.pem + OWN.key_pem + OWN.pem, None).chain == identity.chain
    assert load(tmp_path, CHAIN, key_as(form=PrivateFormat.TraditionalOpenSSL)).chain == identity.chain
    assert load(tmp_path, OWN.certificate.public_bytes(Encoding.DER), key_as(Encoding.DER)).context(tmp_path)


def test_what_is_wrong_is_named(tmp_path):
    for certificate, key, cause in [
        (CHAIN, None, "AGENT_TLS_KEY is not"),
        (None, OWN.key_pem, "AGENT_TLS_CERT is not"),
        (OWN.key_pem, CHAIN, "swapped"),
        (CHAIN, issue("other").key_pem, "does not belong"),
        (CHAIN, key_as(password=b"pass"), "encrypted"),
        (CHAIN, key_as(form=PrivateFormat.TraditionalOpenSSL, password=b"pass"), "encrypted"),
        (CHAIN, key_as(Encoding.DER, password=b"pass"), "encrypted"),
        (CHAIN, key_as(key=ed25519.Ed25519PrivateKey.generate()), "Use RSA"),
        (CHAIN[:200], OWN.key_pem, "no whole certificate"),
        (CHAIN.replace(b"CERTIFICATE", b"PKCS7"), OWN.key_pem, "openssl pkcs7"),
        (CHAIN, CHAIN, "a certificate, not a key"),
        (CHAIN, b"", "no whole private key"),
    ]:
        with pytest.raises(CannotStart, match=cause):
            load(tmp_path, certificate, key)
    with pytest.raises(CannotStart, match=r"AGENT_TLS_CERT.*No such file"):
        load_identity(Config(tls_cert=tmp_path / "missing"))
    with pytest.raises(CannotStart, match=r"^AGENT_TLS_KEY must name a file, not hold its content\.$"):
        load_identity(Config(tls_cert=tmp_path / "tls_cert", tls_key=OWN.key_pem.decode()))


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "expected"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7:5000, 10.0.0.2", "198.51.100.7"),
        ("::ffff:10.0.0.1", "[2001:db8::1]:443", "2001:db8::1"),
        ("10.0.0.1", "198.51.100.7, =cmd()", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, forwarded_for, expected):
    assert client_address(peer, forwarded_for, [ip_network("10.0.0.0/8")]) == expected
    assert client_address(peer, forwarded_for, []) == peer
