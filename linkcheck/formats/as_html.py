"""report.html: one file that needs nothing else."""

from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from linkcheck.core.verdicts import FOUR_LISTS, Listing
from linkcheck.formats import view


def write(report: view.Report, file: TextIO) -> None:
    environment = Environment(
        loader=PackageLoader("linkcheck.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("report.html")
    file.writelines(
        template.generate(report=report, view=view, four_lists=FOUR_LISTS, all_lists=list(Listing))
    )
