"""The link that lets someone sit down, and the address at which a phone can follow it."""

import re
from ipaddress import IPv4Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr
import segno

from roundlog import Refusal
from roundlog.names import quoted

# Adapters of containers, virtual machines and tunnels, which no phone in the room is on.
_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|feth|virbr|vmnet|vmenet|vbox|u?tun|tap|wg|zt)"
    r"|docker|virtual|vmware|vpn|tailscale|wireguard|zerotier",
    re.IGNORECASE,
)


def join_link(table_url: str, token: str) -> str:
    """A browser sends nothing after the `#`, so the token reaches no server's or proxy's log."""
    return f"{table_url}/#token={token}"


def qr_code(link: str) -> segno.QRCode:
    return segno.make_qr(link, error="l")


def is_local(url: str) -> bool:
    """Whether it works on this machine alone."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Address(NamedTuple):
    ip: str
    adapter: str


def lan_addresses() -> list[Address]:
    """This machine's addresses, the likeliest to reach a phone first. Nothing is sent to find them."""
    found = [
        Address(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(address: Address) -> tuple[bool, bool, bool, str]:
    """On a room's network the router is usually .1. On a virtual one, this machine is."""
    ip, adapter = address
    return bool(_VIRTUAL.search(adapter)), ip.endswith(".1"), not ip.startswith("192.168."), ip


def choices(host: str, wanted: str | None = None) -> list[Address]:
    """Where a server that listens on a host is reached: first the one `wanted`, or else the likeliest."""
    everywhere = host in ("0.0.0.0", "::", "")
    found = (lan_addresses() or [Address("127.0.0.1", "")]) if everywhere else [Address(host, "")]
    if wanted is None:
        return found
    chosen = [each for each in found if wanted.casefold() in (each.ip, each.adapter.casefold())]
    if not chosen:
        known = ", ".join(f"{each.ip} ({each.adapter})" for each in found)
        hint = f"Choose from {known}, or give --public-url." if everywhere else "Add --host 0.0.0.0."
        raise Refusal("bad_usage", f"The server would not be at {quoted(wanted)}.", hint)
    return [*chosen, *(each for each in found if each not in chosen)]


def table_url(host: str, port: int) -> str:
    """The likeliest address of a server that listens on a host and port."""
    ip = choices(host)[0].ip
    return f"http://[{ip}]:{port}" if ":" in ip else f"http://{ip}:{port}"
