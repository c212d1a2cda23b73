"""A link that opens the page just as it stands, and its QR code."""

import contextlib
import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import segno

from demos.tabs.request import Form

LONGEST_QUERY = 6_000  # proxies refuse long addresses, but never see what follows a #
LONGEST_LINK = 1_000_000


@dataclass(frozen=True)
class Link:
    url: str | None  # None when the text is too long for any link
    is_local: bool
    code: str | None  # an SVG as a data address


def query_of(tab: str, form: Form) -> str:
    """The text and whatever differs from its default."""
    values = form.model_dump(include={"text"}) | form.model_dump(exclude_defaults=True)
    values["open"] = " ".join(fold for fold in form.open.split() if fold not in ("share", "file"))
    values["guess"] = int(values.pop("share_covered", False)) or ""
    kept = {name: value for name, value in values.items() if value != "" or name == "text"}
    query = urlencode({"tab": tab} | kept)
    return ("?" if len(query) <= LONGEST_QUERY else "#") + query


def link_to(tab: str, form: Form, own_address: str, public_address: str | None) -> Link:
    """A lecturer on localhost hands out the address that the server has on the network."""
    address = (public_address or own_address) if _is_local(own_address) else own_address
    url, code = address.rstrip("/") + "/" + query_of(tab, form), None
    if not _is_local(address):
        with contextlib.suppress(segno.DataOverflowError):
            # Choosing the best of the eight masks would take eight times as long.
            code = segno.make_qr(url[:3000], "L", mask=2).svg_data_uri(light="#fff", omitsize=True)
    return Link(url if len(url) <= LONGEST_LINK else None, _is_local(address), code)


def address_for_others(host: str, port: int) -> str | None:
    if host in ("0.0.0.0", "::", "[::]"):
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # sends nothing, but picks the outward interface
            host = probe.getsockname()[0]
    return None if _is_local(address := f"http://{host}:{port}") else address


def _is_local(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or "localhost"
    except ValueError:
        return True
    with contextlib.suppress(ValueError):
        number = ipaddress.ip_address(host)
        return number.is_loopback or number.is_unspecified
    return host.rpartition(".")[2] == "localhost"
