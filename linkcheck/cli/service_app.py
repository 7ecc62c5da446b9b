"""The arguments of the service's commands."""

from pathlib import Path
from typing import Annotated

import typer

SERVE_HELP = """Run the web service: the application, its scheduler and a local Scrapyd.

docs/service.md lists its environment variables, such as LINKCHECK_URL and DATABASE_URL.
"""
NODE_HELP = "Run a Scrapyd that scans for a service on another machine."
MANAGE_HELP = """Run one of Django's commands on the service's data.

\b
Examples:
  linkcheck manage createsuperuser
  linkcheck manage changepassword NAME
  linkcheck manage check --deploy
"""

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on.")]
Data = Annotated[Path, typer.Option(metavar="DIR", envvar="LINKCHECK_DATA", help="The folder for its data.")]
_DATA = Path("linkcheck-data")


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    data: Data = _DATA,
    slots: Annotated[
        int | None,
        typer.Option(
            min=0, max=500, metavar="N", help="Scans at once on this machine. Default: two per core."
        ),
    ] = None,
    proxy: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The TLS-terminating proxy, if LINKCHECK_URL is https.")
    ] = "127.0.0.1",
) -> None:
    from linkcheck.cli import serving

    serving.serve(host, port, data, slots, proxy)


def node(
    host: Host = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")] = 6800,
    data: Annotated[Path, typer.Option(metavar="DIR", help="For its password and logs.")] = Path(
        "linkcheck-node"
    ),
    slots: Annotated[
        int | None, typer.Option(min=1, max=500, metavar="N", help="Scans at once. Default: two per core.")
    ] = None,
) -> None:
    from linkcheck.cli import serving

    serving.node(host, port, data, slots)


def manage(words: Annotated[list[str], typer.Argument(metavar="COMMAND ...")], data: Data = _DATA) -> None:
    from linkcheck.cli import serving

    serving.manage(data, words)
