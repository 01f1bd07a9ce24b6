"""Whom a command believes over TLS."""

import ssl
from contextlib import suppress
from urllib.parse import urlsplit

from agent_debugger.access.config import Config, is_loopback
from agent_debugger.model.errors import CannotStart

# A running server leaves its certificate in its data directory, beside its address.
CERTIFICATE_FILE = "address.pem"

_NO_CHECK_OF_DATES = 0x200000  # OpenSSL's flag, which `ssl` does not name.


def trust_in(url: str, config: Config) -> ssl.SSLContext:
    """Raises CannotStart."""
    # This trusts nobody, which is enough for http, and the usual authorities are slow to load.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not url.startswith("https:"):
        return context
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if own := own_certificates(url, config):
        # Only the holder of that very certificate passes, so it need not name localhost.
        context.check_hostname = False
        context.verify_flags |= _NO_CHECK_OF_DATES
        context.load_verify_locations(cadata=own)
    elif authorities := private_authorities(config):
        context.load_verify_locations(cadata=authorities)
    else:
        import certifi

        context.load_default_certs()
        context.load_verify_locations(certifi.where())
    return context


def own_certificates(url: str, config: Config) -> str:
    """As PEM, for a URL that leads to the server of this very configuration."""
    from agent_debugger.access.tls import as_pem, certificates_in, leaves_of

    host = urlsplit(url).hostname or ""
    is_elsewhere = not is_loopback(host) and (config.url or host != config.host.lower())
    if is_elsewhere or (config.tls_ca and (config.url or not config.tls_cert)):
        return ""
    found = []
    for path in filter(None, [config.tls_cert, config.data_dir / CERTIFICATE_FILE]):
        with suppress(CannotStart):
            found += leaves_of(certificates_in(path, "AGENT_TLS_CERT"))
    return as_pem(found)


def private_authorities(config: Config) -> str:
    from agent_debugger.access.tls import as_pem, certificates_in

    return as_pem(certificates_in(config.tls_ca, "AGENT_TLS_CA")) if config.tls_ca else ""


def why_unreachable(url: str, error: BaseException) -> str:
    if not (cause := tls_failure(error)):
        return f"Nothing answers at {url}. Check the address, and that the server is running."
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return f"{url} does not speak TLS. Use http://, or start the server with AGENT_TLS_CERT and AGENT_TLS_KEY."
    reason = cause.verify_message.rstrip(".")
    remedy = "Set AGENT_TLS_CA to the file of the authority that signed it, or to the certificate itself."
    if "mismatch" in reason:
        remedy = "Use a name that the certificate has."
    elif "expired" in reason or "not yet valid" in reason:
        remedy = "Renew it, or check this machine's clock."
    return f"The certificate of {url} is not trusted: {reason}. {remedy}"


def tls_failure(error: BaseException | None) -> ssl.SSLError | None:
    if error is None or isinstance(error, ssl.SSLError):
        return error
    return tls_failure(error.__cause__ or error.__context__)
