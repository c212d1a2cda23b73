"""A link that opens the page just as it stands, and its QR code."""

import contextlib
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin, urlsplit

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
    kept = {
        name: value
        for name, value in values.items()
        if (value != "" or name == "text") and name not in form.hidden()
    }
    query = urlencode({"tab": tab} | kept)
    return ("?" if len(query) <= LONGEST_QUERY else "#") + query


def link_to(tab: str, form: Form, own_address: str, public_address: str | None) -> Link:
    return link_with(query_of(tab, form), own_address, public_address)


def link_with(query: str, own_address: str, public_address: str | None) -> Link:
    """A lecturer on localhost hands out the address that the server has on the network."""
    address = (public_address or own_address) if is_local(own_address) else own_address
    url, code = urljoin(address, urlsplit(address).path or "/") + query, None
    if not is_local(address):
        with contextlib.suppress(segno.DataOverflowError):
            # Choosing the best of the eight masks would take eight times as long.
            code = segno.make_qr(url[:3000], "L", mask=2).svg_data_uri(light="#fff", omitsize=True)
    return Link(url if len(url) <= LONGEST_LINK else None, is_local(address), code)


def is_local(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or "localhost"
    except ValueError:
        return True
    with contextlib.suppress(ValueError):
        number = ipaddress.ip_address(host)
        return number.is_loopback or number.is_unspecified
    return host.rpartition(".")[2] == "localhost"
