"""Classifies reStructuredText and MyST directives by their content. Unlisted ones may hold anything."""

import re

ADMONITIONS = "attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo"
# Their argument is code, and their body is text.
_SIGNED = (
    r"(py|c|cpp|js|std|rst|http):[\w:]+|(coroutine|class|static|abstract)?(function|method)"
    r"|module|class|attribute|property|data|exception|decorator|describe|object|(cmd)?option|envvar|confval"
)
HAS_SIGNATURE = re.compile(_SIGNED)
HOLDS_TEXT = re.compile(
    rf"{ADMONITIONS}|{_SIGNED}|admonition|image|figure|topic|sidebar|rubric|epigraph|highlights|pull-quote"
    r"|compound|container|rst-class|replace|only|ifconfig|centered|hlist|glossary|(list-)?table|toctree"
    r"|header|footer|version(added|changed|removed)|deprecated(-removed)?|tabs?|tab-(set|item)|group-tab"
    r"|dropdown|card|grid(-item(-card)?)?|button-link|margin|div"
)
HOLDS_CODE = re.compile(
    r"code(-\w+)?|sourcecode|literalinclude|doctest|test(code|output|setup|cleanup)|i?python|prompt|math"
)
