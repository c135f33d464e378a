"""The addresses at which the bar's network can reach this machine."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address

from firmware.settings.model import Tv

_SIOCGIFADDR = 0x8915
_REQUEST_BYTES, _ADDRESS_AT = 40, slice(20, 24)


def urls_of(tv: Tv) -> list[str]:
    """None while the machine is on no network."""
    hosts = _own_addresses() if IPv4Address(tv.address).is_unspecified else [tv.address]
    return [f"http://{host}:{tv.port}/" for host in hosts]


def _own_addresses() -> list[str]:
    if sys.platform != "linux":
        return [socket.gethostname()]
    import fcntl

    # Debian resolves its own name to loopback, so the interfaces themselves are asked.
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                reply = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(_REQUEST_BYTES, b"\0"))
                found.append(IPv4Address(reply[_ADDRESS_AT]))
    return [str(address) for address in found if not address.is_loopback]
