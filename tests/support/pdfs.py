"""Small PDFs with links."""

from io import BytesIO

from pypdf import PdfWriter
from pypdf.annotations import Link


def pdf(*pages, title="Prices", password=None):
    """Each page is a list of addresses. The empty password only restricts what readers may do."""
    writer = PdfWriter()
    writer.add_metadata({"/Title": title})
    for number, addresses in enumerate(pages):
        writer.add_blank_page(200, 200)
        for address in addresses:
            writer.add_annotation(number, Link(rect=(0, 0, 50, 10), url=address))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    file = BytesIO()
    writer.write(file)
    return file.getvalue()
