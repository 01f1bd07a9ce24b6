"""Reads a certificate and its key, as people save them: PEM or DER, in one file or two, in any order."""

import json
import re
import secrets
import ssl
import tempfile
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat

from agent_debugger.access.config import Config
from agent_debugger.model.errors import CannotStart

PrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey

RENEW_WITHIN = timedelta(days=14)

_LONGEST_FILE = 4 << 20
_BLOCK = re.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----(.*?)-----END ", re.DOTALL)
_CURVES = ("secp256r1", "secp384r1")
_UNPACK = "For a .p12 or .pfx file, `openssl pkcs12 -in FILE -noenc -out both.pem` gives one that serves as both."
_CONVERT = {
    "PKCS7": "openssl pkcs7 -print_certs -in FILE -out cert.pem",
    "TRUSTED CERTIFICATE": "openssl x509 -in FILE -out cert.pem",
}


@dataclass(frozen=True)
class Identity:
    """The server's own certificate is the first of `chain`."""

    chain: list[x509.Certificate]
    key: PrivateKey = field(repr=False)

    @property
    def names(self) -> list[str]:
        return names_in(self.chain[0])

    @property
    def expires_at(self) -> datetime:
        return self.chain[0].not_valid_after_utc

    @property
    def is_valid_now(self) -> bool:
        return self.chain[0].not_valid_before_utc <= datetime.now(UTC) < self.expires_at

    @property
    def date_problem(self) -> str | None:
        now, starts_at = datetime.now(UTC), self.chain[0].not_valid_before_utc
        if now < starts_at:
            return f"The TLS certificate is not valid until {starts_at:%Y-%m-%d %H:%M} UTC."
        if now < self.expires_at - RENEW_WITHIN:
            return None
        return f"The TLS certificate {'expires' if now < self.expires_at else 'expired'} on {self.expires_at:%Y-%m-%d}."

    def key_pem(self, password: bytes | None = None) -> bytes:
        lock = serialization.BestAvailableEncryption(password) if password else serialization.NoEncryption()
        return self.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, lock)

    def context(self, scratch: Path | None) -> ssl.SSLContext:
        """`ssl` loads a key only from a file, so it gets one under a password that is then forgotten."""
        context, password = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), secrets.token_hex(32).encode()
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        try:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                Path(folder, "both.pem").write_bytes(as_pem(self.chain).encode() + self.key_pem(password))
                context.load_cert_chain(Path(folder, "both.pem"), password=password)
        except ssl.SSLError as error:
            reason = str(error.reason).lower().replace("_", " ")
            raise CannotStart(f"OpenSSL refuses AGENT_TLS_CERT: {reason}. Make a new certificate.") from None
        except OSError as error:
            raise CannotStart(f"Cannot load the TLS certificate: {error.strerror}. Check the disk.") from None
        return context


def load_identity(config: Config) -> Identity | None:
    """None without TLS. Raises CannotStart."""
    if not config.tls_cert:
        if config.tls_key:
            raise CannotStart("AGENT_TLS_KEY is set, but AGENT_TLS_CERT is not. Set both, or neither.")
        return None
    certificates = certificates_in(config.tls_cert, "AGENT_TLS_CERT")
    key = _key_in(config.tls_key, "AGENT_TLS_KEY") if config.tls_key else _key_in(config.tls_cert, "AGENT_TLS_CERT")
    if not (own := next((each for each in certificates if each.public_key() == key.public_key()), None)):
        raise CannotStart(
            f"The key in {config.tls_key or config.tls_cert} does not belong to the certificate in {config.tls_cert}. "
            "Set AGENT_TLS_CERT and AGENT_TLS_KEY to the two that were made together."
        )
    return Identity(_chain_from(own, certificates), key)


def certificates_in(path: Path, variable: str) -> list[x509.Certificate]:
    """At least one. Raises CannotStart."""
    raw = _read(path, variable)
    blocks = _blocks(raw)
    try:
        found = [b64decode(body) for kind, body in blocks if kind == "CERTIFICATE"] if blocks else [raw]
        if found:
            return [x509.load_der_x509_certificate(each) for each in found]
    except (ValueError, x509.InvalidVersion):
        pass
    if blocks and all(kind.endswith("PRIVATE KEY") for kind, _ in blocks):
        raise CannotStart(f"{path} ({variable}) holds a key, not a certificate. Are the two swapped?")
    if any(kind == "CERTIFICATE REQUEST" for kind, _ in blocks):
        raise CannotStart(f"{path} ({variable}) holds a request for a certificate. Give the one that was issued.")
    if remedy := next((_CONVERT[kind] for kind, _ in blocks if kind in _CONVERT), None):
        raise CannotStart(f"{path} ({variable}) is not a plain certificate. `{remedy}` gives one.")
    raise CannotStart(f"{path} ({variable}) holds no whole certificate, as PEM or DER. {_UNPACK}")


def leaves_of(certificates: list[x509.Certificate]) -> list[x509.Certificate]:
    """Those that issued none of the others."""
    return [each for each in certificates if not any(it != each and it.issuer == each.subject for it in certificates)]


def names_in(certificate: x509.Certificate) -> list[str]:
    with suppress(x509.ExtensionNotFound, ValueError):
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return [*names.get_values_for_type(x509.DNSName), *map(str, names.get_values_for_type(x509.IPAddress))]
    return []


def first_name_in(pem: str) -> str | None:
    return next(iter(names_in(x509.load_pem_x509_certificate(pem.encode()))), None)


def as_pem(certificates: list[x509.Certificate]) -> str:
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in certificates)


def _chain_from(own: x509.Certificate, certificates: list[x509.Certificate]) -> list[x509.Certificate]:
    chain = [own]
    while issuers := [each for each in certificates if each.subject == chain[-1].issuer and each not in chain]:
        chain.append(issuers[0])
    return chain


def _key_in(path: Path, variable: str) -> PrivateKey:
    raw = _read(path, variable)
    body = next((body for kind, body in _blocks(raw) if kind.endswith("PRIVATE KEY")), None)
    encrypted = CannotStart(
        f"The key in {path} ({variable}) is encrypted, and a server has nobody to ask for the password. "
        f"`openssl pkey -in {path.name} -out plain.key` takes it off."
    )
    if body and "Proc-Type" in body:
        raise encrypted
    try:
        key = serialization.load_der_private_key(b64decode(body) if body else raw, password=None)
    except TypeError:
        raise encrypted from None
    except (ValueError, UnsupportedAlgorithm):
        if variable == "AGENT_TLS_CERT":
            raise CannotStart("AGENT_TLS_CERT is set, but AGENT_TLS_KEY is not. Set it to the key's file.") from None
        if not body and any(kind == "CERTIFICATE" for kind, _ in _blocks(raw)):
            raise CannotStart(f"{path} ({variable}) holds a certificate, not a key. Give the key's file.") from None
        raise CannotStart(f"{path} ({variable}) holds no whole private key, as PEM or DER. {_UNPACK}") from None
    if isinstance(key, rsa.RSAPrivateKey) or (
        isinstance(key, ec.EllipticCurvePrivateKey) and key.curve.name in _CURVES
    ):
        return key
    raise CannotStart(f"gRPC and browsers cannot use the kind of key in {path}. Use RSA, or ECDSA on P-256 or P-384.")


def _read(path: Path, variable: str) -> bytes:
    if "-----BEGIN" in str(path):
        raise CannotStart(f"{variable} must name a file, not hold its content.")
    try:
        with path.open("rb") as file:
            return file.read(_LONGEST_FILE)
    except OSError as error:
        # A value that is too long for a path may be the key itself.
        named = f"{path} ({variable})" if len(path.name) < 100 and len(str(path)) < 200 else variable
        raise CannotStart(f"Cannot read {named}: {error.strerror}. Check the path and its permissions.") from None


def _blocks(raw: bytes) -> list[tuple[str, str]]:
    """Line ends may be of any kind, or written as `\\n` by whatever held the file as a string."""
    text = raw.decode(json.detect_encoding(raw), errors="ignore")
    return [(kind, re.sub(r"\\[rn]|\s", "", body)) for kind, body in _BLOCK.findall(text)]
