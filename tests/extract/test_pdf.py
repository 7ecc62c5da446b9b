import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.extract.document import UnreadableError
from linkcheck.extract.pdf import PDF_LINK, page_and_text, read_pdf
from tests.support.pdfs import pdf

URL = "https://example.com/files/a.pdf"
SOUND = pdf(["https://example.com/a"], ["/b"])


def links_in(body):
    document = read_pdf(URL, body)
    texts = [page_and_text(text) for _, _, text in document]
    return list(zip(document.addresses(PDF_LINK), texts, strict=True)) if texts else []


def with_annotations(annotations, catalogue="", count=1, more=()):
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        f"<</Type/Pages/Kids[3 0 R]/Count {count}>>",
        f"<</Type/Page/Parent 2 0 R/Annots[{annotations}]>>",
        *more,
    ]
    body, table = b"%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n".encode()
    return (
        body
        + f"{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
    )


def test_links_have_their_pages_and_count_once_on_each():
    assert links_in(pdf(["b.pdf", "b.pdf"], [], ["b.pdf", "www.example.org/c"])) == [
        ("https://example.com/files/b.pdf", (1, "")),
        ("https://example.com/files/b.pdf", (3, "")),
        ("http://www.example.org/c", (3, "")),
    ]


def test_bases_encodings_and_chains_of_actions():
    body = with_annotations(
        "null <</Subtype/Link/Dest[3 0 R/Fit]>> <</Contents(The menu)/A<</S/URI/URI(café)>>>> <</A 4 0 R>>",
        catalogue="/URI<</Base(https://example.org/docs/)>>",
        more=["<</S/URI/URI<FEFF0061>/Next[4 0 R <</S/URI/URI(b)>>]>>"],
    )

    assert links_in(body) == [
        ("https://example.org/docs/caf%C3%A9", (1, "The menu")),
        ("https://example.org/docs/a", (1, "")),
        ("https://example.org/docs/b", (1, "")),
    ]


def test_one_that_opens_without_a_password_is_read():
    assert links_in(pdf(["/a"], password="")) == [("https://example.com/a", (1, ""))]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (pdf(["/a"], password="secret"), "password"),
        (b"", "damaged"),
        (b"<!doctype html><p>Sorry", "damaged"),
        (SOUND[: len(SOUND) // 2], "damaged"),
        (with_annotations("9 0 R"), "damaged"),
        (with_annotations("", count=2), "damaged"),
    ],
    ids=range(6),
)
def test_what_is_unreadable(body, words):
    with pytest.raises(UnreadableError, match=words):
        read_pdf(URL, body)


@given(st.integers(0, len(SOUND)), st.binary(min_size=1, max_size=8))
def test_damage_raises_no_other_error(at, noise):
    try:
        assert len(links_in(SOUND[:at] + noise + SOUND[at + len(noise) :])) <= 2
    except UnreadableError as error:
        assert str(error).startswith("it is")
