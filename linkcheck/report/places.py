"""Where a link is written: its page, its file and line in a build folder, and its page number in a PDF."""

from contextlib import suppress

from w3lib.encoding import html_to_unicode

from linkcheck.build_folder.files import BuildFolder, media_type_of
from linkcheck.core import content
from linkcheck.core.content import MAX_BODY_BYTES
from linkcheck.extract.document import Document, Source, tidy
from linkcheck.extract.lines import LineFinder
from linkcheck.extract.pdf import PDF_LINK, page_and_text
from linkcheck.items import Occurrence


class Places:
    def __init__(self, folder: BuildFolder | None) -> None:
        self._folder = folder
        self._document: Document | None = None
        self._file: str | None = None
        self._lines: LineFinder | None = None

    def of(self, document: Document, source: Source, raw: str, text: str) -> Occurrence:
        """Locates a link. A document's links must be looked up together, in document order."""
        what = (source.element, source.attribute, source.kind)
        rules = self._folder and self._folder.rule_links
        if rules and (place := rules.place(document.url, raw, text)):
            return Occurrence(document.url, raw, *what, tidy(text), document.title, *place)
        if self._folder and document is not self._document:
            self._open(self._folder, document)
        if source == PDF_LINK:
            number, text = page_and_text(text)
            return Occurrence(document.url, raw, *what, tidy(text), document.title, self._file, None, number)
        line = self._lines.line_of(source, raw) if self._lines else None
        return Occurrence(document.url, raw, *what, tidy(text), document.title, self._file, line)

    def _open(self, folder: BuildFolder, document: Document) -> None:
        self._document, self._file, self._lines = document, None, None
        with suppress(OSError):  # the folder may be built anew meanwhile
            if (file := folder.served_at(document.url)) and folder.holds(file):
                self._file = file.name.encode(errors="replace").decode()
                if media_type_of(file) == content.PDF:  # which has no lines
                    return
                _, text = html_to_unicode(None, folder.read(file, MAX_BODY_BYTES))
                self._lines = LineFinder(text, content.is_html(media_type_of(file)))
