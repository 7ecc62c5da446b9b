"""The command's arguments. Slow imports are deferred, so that --help is fast."""

import gc
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from linkcheck import __version__
from linkcheck.cli import service_app
from linkcheck.core.advice import (
    as_flag,
)
from linkcheck.core.errors import NO_SCAN, ScanError, as_scan_error
from linkcheck.formats.terminal import write_plain
from linkcheck.options import OPTIONS, PROFILES, Option

_SCAN_HELP = """Find the dead links and images on a website, or in a build folder.

\b
Examples:
  linkcheck example.com                   a quick look: 100 pages
  linkcheck example.com --profile full    the whole site
  linkcheck ./public --site-url https://example.com/docs/ --fragments
  linkcheck localhost:8000 --no-external --junit links.xml
  linkcheck report --help                 write a stored scan again
  linkcheck fix --help                    put the suggested addresses into your sources
  linkcheck rank --help                   compare sites
  linkcheck serve --help                  the web service; also linkcheck node and linkcheck manage

Each option can also stand in linkcheck.toml, or in the environment as LINKCHECK_NAME.

Exit status: 0 nothing broken, 1 something broken, 2 no scan, 3 nothing broken so far but cut short.
"""
_REPORT_HELP = """Write a stored scan again.

\b
Examples:
  linkcheck report example.com                    the latest findings
  linkcheck report example.com --list             the stored scans
  linkcheck report example.com --scan 12 -o june.html
  linkcheck report example.com --all -o addresses.csv
"""
_FIX_HELP = """Put a scan's suggestions into HTML, Markdown, MDX, reStructuredText and CSS files.

\b
Examples:
  linkcheck fix docs --site example.com             show the diff
  linkcheck fix docs --site example.com --write     change the files
  linkcheck fix docs --guesses > links.patch

Exit status: 0 done, 1 a file could not be written, 2 no scan or no such folder.
"""
_RANK_HELP = """Measure a list of sites side by side, and write ranking.json, ranking.csv and ranking.html.

Exit status: 0 the ranking is written, 2 there is none, 3 it was stopped before all sites were measured.
"""

Config = Annotated[Path | None, typer.Option(metavar="FILE", help="In place of linkcheck.toml.")]


def scan(start: str | None, config: Config, debug: bool, version: bool, **given: Any) -> None:
    if version:
        print(f"linkcheck {__version__}")
        return
    from linkcheck.cli import scanning

    flags = {name: _as_texts(value) for name, value in {"start": start, **given}.items() if value is not None}
    raise typer.Exit(scanning.scan(flags, config, debug))


def report(
    site: Annotated[str | None, typer.Argument(help="The start of the scan, or its out folder.")] = None,
    scan: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Which scan. Default: the latest.")
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="terminal, html, csv, json, markdown, junit, or redirect rules: nginx, apache or redirects. "
            "Default: by the file's name.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every address that was checked, as csv or json.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the stored scans.")] = False,
    config: Config = None,
) -> None:
    from linkcheck.cli import reporting

    out = reporting.find_store(site, config)
    if listing:
        reporting.list_scans(out)
    else:
        reporting.write_report(out, scan, form, output, everything)


def fix(
    source_dir: Annotated[
        Path, typer.Argument(metavar="SOURCE_DIR", help="The folder with the site's sources.")
    ],
    site: Annotated[
        str | None, typer.Option("--site", metavar="SITE", help="The start of the scan, or its out folder.")
    ] = None,
    scan: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Which scan. Default: the latest.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Change the files.")] = False,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Also apply similar names and unverified archive links.")
    ] = False,
    config: Config = None,
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of an internal error.")] = False,
) -> None:
    from linkcheck.cli import fixing

    raise typer.Exit(fixing.fix(source_dir, site, scan, config, write, guesses))


def rank(
    sites: Annotated[
        Path, typer.Argument(metavar="FILE", help="A site on each line, or in a CSV's first column.")
    ],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="For the ranking and its records.")] = Path(
        "reports/ranking"
    ),
    cache_days: Annotated[str, typer.Option(metavar="N", help="Days for which a result is reused.")] = "7",
    allow_networks: Annotated[
        list[str] | None, typer.Option(metavar="RANGES", help=OPTIONS["allow_networks"].help)
    ] = None,
    user_agent: Annotated[str | None, typer.Option(metavar="TEXT", help="The User-Agent header.")] = None,
    debug: Annotated[bool, typer.Option("--debug", help="Log every request.")] = False,
) -> None:
    from linkcheck.cli import ranking

    given = {"allow_networks": allow_networks, "user_agent": user_agent}
    flags = {name: _as_texts(value) for name, value in given.items() if value is not None}
    raise typer.Exit(ranking.rank(sites, out, cache_days, flags, debug))


def _as_texts(value: object) -> list[str]:
    if isinstance(value, bool):
        return [str(value).lower()]
    return value if isinstance(value, list) else [str(value)]


def _flag(name: str, option: Option) -> Any:
    """The annotation that makes Typer accept an option. Its value stays text, for `Options.parse`."""
    flag = name.replace("_", "-")
    defaults = [
        option.default,
        *(
            f"{each}: {option.default_in(each)}"
            for each in PROFILES
            if option.default_in(each) != option.default
        ),
    ]
    shown = "" if defaults == ["none"] else f" Default: {'; '.join(defaults)}."
    about: dict[str, Any] = {"help": (option.help + shown).replace("`", ""), "show_default": False}
    if option.is_switch:
        return Annotated[bool | None, typer.Option(f"--{flag}/--no-{flag}", **about)]
    return Annotated[list[str] | None, typer.Option(f"--{flag}", metavar=option.placeholder, **about)]


def _scan_signature() -> inspect.Signature:
    annotations = {
        "start": Annotated[str | None, typer.Argument(help=OPTIONS["start"].help, show_default=False)],
        **{name: _flag(name, option) for name, option in OPTIONS.items() if name != "start"},
        "config": Config,
        "debug": Annotated[bool, typer.Option("--debug", help="Log every request.")],
        "version": Annotated[bool, typer.Option("--version", help="Show the version.")],
    }
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Signature(
        [inspect.Parameter(name, kind, default=None, annotation=each) for name, each in annotations.items()]
    )


_COMMANDS: dict[str, tuple[Callable[..., None], str]] = {
    "report": (report, _REPORT_HELP),
    "fix": (fix, _FIX_HELP),
    "rank": (rank, _RANK_HELP),
    "serve": (service_app.serve, service_app.SERVE_HELP),
    "node": (service_app.node, service_app.NODE_HELP),
    "manage": (service_app.manage, service_app.MANAGE_HELP),
}


def _run(command: Callable[..., None], name: str, help_text: str, words: list[str]) -> None:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    # Arguments after a Django command's name belong to that command.
    app.command(
        help=help_text, context_settings={"allow_interspersed_args": command is not service_app.manage}
    )(command)
    app(words, prog_name=name)


def main() -> None:
    words = sys.argv[1:]
    try:
        if words and words[0] in _COMMANDS:
            command, help_text = _COMMANDS[words[0]]
            _run(command, f"linkcheck {words[0]}", help_text, words[1:])
        else:
            gc.disable()  # imports leave no garbage, and the runner turns it on again
            signature = scan.__signature__ = _scan_signature()  # type: ignore[attr-defined]
            scan.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
            _run(scan, "linkcheck", _SCAN_HELP, words)
    except Exception as error:
        if "--debug" in words and not isinstance(error, ScanError):
            raise
        write_plain([as_scan_error(error).message.spelled(as_flag)], sys.stderr)
        sys.exit(NO_SCAN)
