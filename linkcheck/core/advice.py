"""Messages that name options. Each front end renders an option in the syntax that its users type."""

import shlex
from collections.abc import Callable
from typing import NamedTuple


class Use(NamedTuple):
    """An option in a message, with the value that helps if there is one."""

    option: str
    value: bool | float | str | None = None


Spelling = Callable[[Use], str]


class Message:
    def __init__(self, *parts: "str | Use | Message") -> None:
        self.parts: tuple[str | Use, ...] = tuple(
            each for part in parts for each in (part.parts if isinstance(part, Message) else [part])
        )

    def spelled(self, spelling: Spelling) -> str:
        return "".join(part if isinstance(part, str) else spelling(part) for part in self.parts)


RESUME = Use("resume", True)


def as_spider_argument(use: Use) -> str:
    """Spells an option for `scrapy crawl -a`: max_pages=100, resume=true."""
    return use.option if use.value is None else f"{use.option}={_as_typed(use.value)}"


def as_flag(use: Use) -> str:
    """Spells an option for the command: --max-pages 100, --resume, --no-robots."""
    flag = use.option.replace("_", "-")
    if use.option == "start":
        return "the start address"
    if use.value is None or isinstance(use.value, bool):
        return f"--no-{flag}" if use.value is False else f"--{flag}"
    return f"--{flag} {_as_typed(use.value)}"


def as_keyword(use: Use) -> str:
    """Spells an option for the Python API: max_pages=100, resume=True."""
    return use.option if use.value is None else f"{use.option}={use.value!r}"


def as_form_field(use: Use) -> str:
    """Spells an option for the service: Resume, the setting Max pages at 100."""
    if use.option == "resume":
        return "Resume"
    if use.option in ("allow_networks", "out"):
        return f"the operator's {use.option}"
    field = f"the setting {use.option.replace('_', ' ').capitalize()}"
    if isinstance(use.value, bool):
        return f"{field} {'on' if use.value else 'off'}"
    if isinstance(use.value, str):
        return f"{field} at {use.value}"
    return field if use.value is None else f"{field} at {_as_typed(use.value)}"


def _as_typed(value: bool | float | str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return shlex.quote(value) if isinstance(value, str) else f"{value:.12g}"
