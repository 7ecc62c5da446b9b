"""Recognises what is not a source: files that git ignores, and folders that a generator has built."""

import re
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

# A generator's configuration, and the folders beside it that it builds into.
_BUILDS_INTO = {
    r"_config\.(ya?ml|toml)|\.?eleventy\..*|_quarto\.yml": ("_site", "_book"),
    r"hugo\.\w+|config\.(toml|ya?ml)|gatsby-config\..*": ("public",),
    r"mkdocs\.ya?ml": ("site",),
    r"conf\.py|docusaurus\.config\..*": ("_build", "build"),
    r"book\.toml": ("book",),
    r"pelicanconf\.py": ("output",),
    r"(astro|vite|nuxt)\.config\..*": ("dist",),
}
_GENERATOR = re.compile(
    rb"<meta[^>]*\bgenerator\b[^>]*content=.?(Jekyll|Hugo|mkdocs|Docusaurus|VitePress|VuePress|Eleventy|Astro"
    rb"|Gatsby|Hexo|Pelican|Zola|Quarto|Antora|Docutils)",
    re.IGNORECASE,
)
_MARKS_OF_A_BUILD = (".buildinfo", "CACHEDIR.TAG")  # Sphinx's, and any cache's
_HEAD_BYTES = 16_384


class Ignored:
    """The .gitignore files that apply in one folder, the nearest last."""

    def __init__(self, rules: tuple[tuple[Path, GitIgnoreSpec], ...] = ()) -> None:
        self._rules = rules

    @classmethod
    def at(cls, root: Path) -> "Ignored":
        """The rules from the repository's folders above `root`, or none if they ignore `root` itself."""
        top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
        ignored, folder = cls()._with(top, top / ".git/info/exclude"), top
        for name in root.relative_to(top).parts:
            ignored, folder = ignored.within(folder), folder / name
            if ignored.holds(folder, is_folder=True):
                return cls()
        return ignored

    def within(self, folder: Path) -> "Ignored":
        return self._with(folder, folder / ".gitignore")

    def holds(self, path: Path, is_folder: bool) -> bool:
        for base, rules in reversed(self._rules):
            decision = rules.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
            if decision is not None:
                return decision
        return False

    def _with(self, base: Path, file: Path) -> "Ignored":
        try:
            lines = file.read_text("utf-8-sig", "surrogateescape").splitlines()
        except OSError:
            return self
        return Ignored((*self._rules, (base, GitIgnoreSpec.from_lines(filter(_is_valid, lines)))))


def _is_valid(line: str) -> bool:
    """Whether a .gitignore line is a valid pattern. Git skips those that are not."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def is_built(folder: Path) -> bool:
    with suppress(OSError):
        for configuration, outputs in _BUILDS_INTO.items():
            siblings = folder.parent.iterdir() if folder.name in outputs else ()
            if any(re.fullmatch(configuration, each.name) for each in siblings):
                return True
        if any((folder / name).exists() for name in _MARKS_OF_A_BUILD):
            return True
        with (folder / "index.html").open("rb") as index:
            return bool(_GENERATOR.search(index.read(_HEAD_BYTES)))
    return False
