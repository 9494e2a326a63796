"""The socket that `serve` listens on, and the addresses at which people can reach it."""

import errno
import ipaddress
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

from glossary.errors import RulebinderError

# Containers, virtual machines and tunnels: a phone on the same Wi-Fi reaches none of them.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg")


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise RulebinderError(f"There is no port {port}. Give --port a number from 0 to 65535.")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # IPv4 where a name has both, because every client tries that.
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        raise RulebinderError(_refusal(host, port, error)) from error
    # asyncio does this only for sockets it made; without it each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def is_own_name(host: str) -> bool:
    """Whether it leads every device to itself."""
    try:
        return is_loopback(host) or ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def own_url(address: str, port: int) -> str:
    # "Every address" is not one that a browser can open.
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


def player_urls(address: str, port: int) -> list[str]:
    """Where other devices reach a server that is bound to `address`, the likeliest first."""
    if ipaddress.ip_address(address).is_unspecified:
        return [own_url(each, port) for each in reachable(interfaces(), _routed_interfaces())]
    return [] if is_loopback(address) else [own_url(address, port)]


def reachable(found: list[tuple[str, str]], routed: set[str]) -> list[str]:
    """Of (interface, address) pairs, the addresses worth giving out. `routed` have a gateway."""
    usable = [
        (name, address)
        for name, address in found
        if not (is_loopback(address) or ipaddress.ip_address(address).is_link_local)
    ]
    physical = [each for each in usable if not each[0].startswith(_VIRTUAL)] or usable
    physical.sort(key=lambda each: (each[0] not in routed, not each[1].startswith("192.168.")))
    return list(dict.fromkeys(address for _, address in physical))


def interfaces() -> list[tuple[str, str]]:
    """Each interface's name and IPv4 address. The system is asked; nothing is sent."""
    found: list[tuple[str, str]] = []
    if sys.platform == "win32":
        # Windows answers for its own name from its list of adapters.
        with suppress(OSError):
            found += (("", each) for each in socket.gethostbyname_ex(socket.gethostname())[2])
    else:
        import fcntl

        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # It has no address.
                    answer = fcntl.ioctl(handle, get_address, struct.pack("64s", name.encode()))
                    found.append((name, socket.inet_ntoa(answer[20:24])))
    return found


def _routed_interfaces() -> set[str]:
    try:
        routes = [line.split() for line in Path("/proc/net/route").read_text().splitlines()]
    except OSError:
        return set()
    return {route[0] for route in routes if route[1:2] == ["00000000"]}


def _refusal(host: str, port: int, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return f"Port {port} is in use. Choose another with --port, or --port 0 for any free one."
    if code == errno.EACCES:
        return f"You may not use port {port}. Choose one above 1023 with --port."
    return (
        f"Cannot listen on “{host}”: it is not an address of this computer. "
        "Use --host 127.0.0.1 for yourself alone, or --host 0.0.0.0 for your network."
    )
