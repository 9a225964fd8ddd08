"""Where the page listens, and the names that it answers to."""

import errno
import socket

import psutil

from tools.runtime.translations import Problem

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# The usual ports come first, so that an open tab finds the page again after a restart.
PORTS = (*range(7860, 7880), 0)


def listen(host: str, port: int | None) -> socket.socket:
    for candidate in [port] if port else PORTS:
        try:
            return socket.create_server((host, candidate), family=_family(host))
        except OSError as error:
            fault = error
    if fault.errno == errno.EADDRINUSE:
        raise Problem("sharing.port_in_use", port=port)
    raise Problem("sharing.cannot_listen", host=host, error=fault.strerror)


def own_names(host: str) -> list[str]:
    """Every name by which a browser reaches `host`; the first works on this machine."""
    names = [EVERYWHERE.get(host, host)]
    if host in EVERYWHERE:
        addresses = (address for card in psutil.net_if_addrs().values() for address in card)
        names += [it.address for it in addresses if it.family == _family(host)]
        names.append(socket.gethostname())
    if names[0] in LOOPBACK:
        names += LOOPBACK
    # An address with a zone, as in fe80::1%eth0, cannot be written in a URL.
    return list(dict.fromkeys(name.lower() for name in names if "%" not in name))


def authority(name: str, port: int) -> str:
    """As a browser writes it in the Host header."""
    return (f"[{name}]" if ":" in name else name) + ("" if port == 80 else f":{port}")


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
