"""Taking a class to the app: this computer's address in the room, and QR codes."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil
import segno

MAX_QR_LINK = 2_900
"""Characters; the largest QR code holds 2,953."""

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def room_addresses() -> list[str]:
    """Return this computer's IPv4 addresses, the likeliest to be the room's first.

    They are read from the network interfaces; nothing is sent anywhere.
    """
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "bridge")
    found = [
        (name.lower().startswith(virtual), ipaddress.IPv4Address(address.address))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in running and address.family == socket.AF_INET
    ]
    return [str(ip) for _, ip in sorted(found) if not (ip.is_loopback or ip.is_link_local)]


def invitation(link: str, room: str | None) -> dict[str, str | None]:
    """Return a QR code for a link as the lecturer sees it, and what to say below it."""
    url = urlsplit(link)
    if url.hostname in LOOPBACK:
        if room is None:
            message = "Only this computer can reach the app. Start it with `gridlab serve --lan`."
            return {"picture": None, "message": message}
        url = url._replace(netloc=f"{room}:{url.port or 80}")
    home = url._replace(query="", fragment="").geturl()
    if len(url.geturl().encode()) <= MAX_QR_LINK:
        target, message = url.geturl(), f"This opens the experiment on screen. The app is at {home}"
    else:
        target = home[: MAX_QR_LINK // 4]
        message = f"This world is too large for a QR code, so this opens the app at {target}"
    picture = segno.make_qr(target, error="l").svg_data_uri(light="#fff", scale=8)
    return {"picture": picture, "message": message}
