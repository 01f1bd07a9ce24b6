"""Whose word is taken for a client's address."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Networks = Sequence[IPv4Network | IPv6Network]


def is_trusted(peer: str, proxies: Networks) -> bool:
    found = _address(peer) if proxies else None
    return found is not None and any(found in network for network in proxies)


def client_address(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """Each proxy appends whom it heard from, so the list is believed from its end back to the first stranger."""
    hops = forwarded_for.split(",")
    while hops and is_trusted(peer, proxies) and (earlier := _address(hops.pop())):
        peer = str(earlier)
    return peer


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        found = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(found, "ipv4_mapped", None) or found
