"""Links in PDFs: the link annotations of each page."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.extract.document import MAX_TEXT, Document, Source, UnreadableError

# The text of such a link begins with the number of its page. `page_and_text` parts the two.
PDF_LINK = Source("Link", "URI", Kind.PAGE)
_MOST_ACTIONS = 20  # of one link; they may form a loop
_DAMAGED = "it is damaged, or is not a PDF"


def read_pdf(url: str, body: bytes) -> Document:
    import pypdf  # slow to import, and most scans never need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it warns of every slip that it mends
    try:
        reader = pypdf.PdfReader(BytesIO(body))
        # A PDF that only restricts printing or copying opens with the empty password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise UnreadableError("it is encrypted, and needs a password")
        return _document(url, reader)
    except (UnreadableError, MemoryError):
        raise
    except NotImplementedError:
        raise UnreadableError("it is encrypted or compressed in an unknown way") from None
    except pypdf.errors.LimitReachedError:
        raise UnreadableError("it is past a limit of the PDF parser") from None
    except Exception:  # on bad input pypdf raises built-in errors too
        raise UnreadableError(_DAMAGED) from None


def page_and_text(stored: str) -> tuple[int | None, str]:
    """The page number and the description in the text of a PDF's link."""
    number, _, text = stored.partition(" ")
    return int(number) if number.isdecimal() else None, text


def _document(url: str, reader: Any) -> Document:
    document = Document(url, _base(url, reader.root_object))
    with suppress(Exception):  # the links are of use without a title
        document.title = _text(reader.metadata.title)[:MAX_TEXT]
    number = 0
    for number, page in enumerate(reader.pages, 1):
        # A link that runs over two lines is two annotations.
        for address, description in dict(_links_on(page)).items():
            document.add(PDF_LINK, address, f"{number} {description}")
    # pypdf passes over pages that it cannot find.
    if not number or number < (_entry(reader.root_object["/Pages"], "/Count") or 0):
        raise UnreadableError(_DAMAGED)
    return document


def _base(url: str, catalogue: Any) -> str:
    declared = _text(_entry(_entry(catalogue, "/URI"), "/Base"))
    return urls.normalise(declared) or url


def _links_on(page: Any) -> Iterator[tuple[str, str]]:
    annotations = _entry(page, "/Annots")
    for annotation in map(_resolved, annotations if isinstance(annotations, list) else ()):
        for action in _actions(_entry(annotation, "/A")):
            if _entry(action, "/S") == "/URI" and (address := _address(_entry(action, "/URI"))):
                yield address, _text(_entry(annotation, "/Contents"))


def _actions(first: Any) -> list[Any]:
    """An action, and those that a click runs after it."""
    actions = [first]
    for action in actions:
        following = _entry(action, "/Next")
        if following and len(actions) < _MOST_ACTIONS:
            actions += map(_resolved, following if isinstance(following, list) else [following])
    return actions


def _entry(dictionary: Any, key: str) -> Any:
    """A dictionary's value, or None. Anything but a dictionary has no entries."""
    value = dictionary.get(key) if isinstance(dictionary, dict) else None
    return None if value is None else _resolved(value)


def _resolved(value: Any) -> Any:
    found = value.get_object()
    if found is None:  # the file has lost an object, and perhaps a link with it
        raise UnreadableError(_DAMAGED)
    return found


def _address(value: Any) -> str:
    # It should be ASCII. Programs write UTF-8, which pypdf takes for the PDF's own encoding.
    with suppress(AttributeError, UnicodeError):
        value = value.original_bytes.decode()
    address = _text(value)
    return f"http://{address}" if address.lower().startswith("www.") else address  # as viewers take it


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value.encode(errors="replace").decode().replace("\0", "").strip() if isinstance(value, str) else ""
