"""The link that lets someone sit down, and the address at which a phone can follow it."""

from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

import ifaddr
import segno

# Adapters of containers, virtual machines and tunnels, which no phone in the room is on.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale")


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


def lan_address() -> str | None:
    """This machine's likeliest address on the local network, read from its adapters with nothing sent."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return min(found)[2] if found else None


def table_url(host: str, port: int) -> str:
    """Where a server that listens on a host and port is reached."""
    if host in ("0.0.0.0", "::", ""):
        host = lan_address() or "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
