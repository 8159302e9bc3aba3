"""Serve the built site to this computer or, if asked, to its network."""

import contextlib
import functools
import ipaddress
import socket
from http.server import SimpleHTTPRequestHandler
from socketserver import ThreadingTCPServer

from ..project import Book, BuildError


class Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128  # a class opens a page all at once


class Handler(SimpleHTTPRequestHandler):
    """A browser insists on these types, and some systems' tables have them wrong."""

    extensions_map = SimpleHTTPRequestHandler.extensions_map | {
        ".html": "text/html",
        ".css": "text/css",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }


def serve(book: Book, *, port: str = "8000", host: str = "127.0.0.1") -> None:
    with listen(book, host, port) as server, contextlib.suppress(KeyboardInterrupt):
        print(announcement(book, host, server.server_address[1]), flush=True)
        server.serve_forever()


def listen(book: Book, host: str, port: str) -> Server:
    site = book.build / "html"
    if not (port.isdecimal() and int(port) < 2**16):
        raise BuildError(f"PORT must be a whole number up to 65535; not {port!r}")
    try:
        ipaddress.IPv4Address(host)
    except ValueError:
        raise BuildError(
            f"HOST must be an IPv4 address of this computer, or 0.0.0.0 for all; not {host!r}"
        ) from None
    if not (site / "index.html").exists():
        raise BuildError("There is no site yet: run `make book` first.")
    handler = functools.partial(Handler, directory=site)
    try:
        return Server((host, int(port)), handler)
    except OSError as error:
        raise BuildError(
            f"Cannot serve at {host}:{port} ({error.strerror}): set another PORT or HOST."
        ) from error


def announcement(book: Book, host: str, port: int) -> str:
    """Where to read the book, and who can."""
    address = ipaddress.IPv4Address(host)
    name = socket.gethostname() if address.is_unspecified else host
    lines = [f"Read the book at http://{name}:{port}/ (Ctrl-C stops)"]
    if address.is_unspecified:
        lines.append("If your network does not know that name, use this computer's IP address.")
    if not address.is_loopback:
        lines.append("Anyone who can reach this computer can read it.")
        if not any(book.build.glob("html/_sources/*.whl")):  # only a class's copy has the wheel
            lines.append("It has the solutions: `make book SOLUTIONS=no` leaves them out.")
    return "\n".join(lines)
