"""In the dialects of site generators, code stays, links change, and what is neither is listed."""

import re

import pytest

OLD = "https://old.org/x"
LINK = f"«{OLD}»https://new.org/y»"
TAG = f'<a href="{OLD}">'

UNDERSTOOD = {
    "hugo.md": f"{{{{< highlight sh >}}}}\ncurl {OLD}\n\n    x\n    {{{{< /highlight >}}}}\n\n{LINK}",
    "shortcodes.md": f"{{{{< code a >}}}} {LINK} {{{{% code %}}}} {OLD} {{{{% /code %}}}} `{{% highlight %}}` {LINK}",
    "raw.md": f"{{% raw %}}[x]({LINK}) `{OLD}`{{% endraw %}}",
    "raw.html": f'{{% raw %}}<a href="{LINK}">{{% endraw %}}<script>get("{OLD}")</script><pre>{OLD}</pre></a>',
    "colons.md": f"::::{{note}} {LINK}\n{LINK}\n:::{{code-block}} sh\n{OLD}\n\n{OLD}\n:::\n{LINK}\n::::\n:::tip\n{LINK}\n:::",
    "myst.md": f"- ````{{note}}\n  [x]({LINK})\n  ```{{code-cell}}\n  {OLD}\n  ```\n  ````\n\n{LINK}",
    "signature.md": f':::{{py:function}} get(url="{OLD}")\n{LINK}\n:::',
    "details.md": f'<details><summary>x</summary>\n```html\n{TAG}\n\n{TAG}\n```\n<img src="{LINK}">\n</details>\n\n{LINK}',
    "tip.md": f"> <Tip>\n> ~~~\n> {TAG}\n> ~~~\n> </Tip>\n\n{LINK}",
    "indented.md": f"<div markdown>\n    ```\n    {TAG}\n    ```\n</div>\n\n{LINK}",
    "span.md": f'<div>\nWrite `{TAG}` <a title="`" href="{LINK}">`</a>\n</div>',
    "size.md": f'![x]({LINK} =100x20) ![x](«/a»/new» "Title" =50%x) ![x](«/a»/new» =x20 "Title")',
    "unclosed.md": f"A <pre> tag\n\n{LINK}\n\nA <script> tag\n\n[x]({LINK})\n\nSee <pre>\n\n{OLD}\n\n</pre>",
    "chinese.md": f"请看{LINK}。谢谢\uff0c{LINK}\uff0c好\uff08{LINK}\uff09、{LINK}、x",
    "export.mdx": f"export to [CSV]({LINK})\n\nexport const a = '{OLD}'",
    "field.rst": f":Field: .. code:: sh\n\n   curl {OLD}\n\n:Other: .. code:: sh\n\n      {OLD}\n\n   {LINK}\n",
    "footnote.rst": f".. [1] .. code:: sh\n\n      {OLD}\n\n.. [2] So::\n\n      {OLD}\n\n   {LINK}\n",
    "leads.rst": f".. note:: .. code:: sh\n\n      {OLD}\n\n-a  .. code:: sh\n\n      {OLD}\n\n:F: >>> '{OLD}'\n\n{LINK}",
    "signature.rst": f'.. py:function:: get(url="{OLD}")\n                 put(url="{OLD}")\n\n   {LINK} :samp:`{OLD}`',
    "csv.rst": f'.. csv-table::\n\n   "a", "`x <{LINK}>`_", `x <«/comma»/b%2Cc»>`_\n',
    "parts.md": f"{OLD}y {OLD}/y https://archive.org/2/{OLD} https://b.org/?u={OLD} b/a ../a /about /a{{{{b}}}} </a>",
}
# Each on its second line.
LISTED = {
    "front.md": "---\nimage: /a\n---",
    "shortcode.md": '\n{{< figure src="/a" >}}',
    "liquid.md": "\n[x]({{ site.baseurl }}/a#b)",
    "in html.md": f"<details>\n[x]({OLD}).\n</details>",
    "myst.md": f"```{{unknown}}\n{OLD}\n```",
    "unclosed.md": f"A <code>\n{OLD}",
    "index.md": '\n{{< figure src="img/b.png" >}}',
    "expression.mdx": '\n<Link to={"/a"} />',
    "unknown.rst": ".. unknown::\n   `x </a>`_",
    "csv.rst": f'.. csv-table::\n   "{OLD}", ".. code:: sh"',
    "attribute.html": f'\n<p data-link="{OLD}">',
    "template.html": '\n<a href="{{ root }}/a">',
    "entity.html": '\n<p data-link="/q?x=1&amp;y=2">',
}


@pytest.fixture
def project(project):
    project.scanned(
        {OLD: "https://new.org/y", "/a": "/new", "/comma": "/b,c", "/q?x=1&y=2": "/r", "img/b.png": "/c"}
    )
    return project


def listed(said):
    return set(re.findall(r"src/(.+):(\d+): ", said))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_links_change_and_code_stays_without_a_word(project, line_end):
    said = project.fixes({name: text.replace("\n", line_end) for name, text in UNDERSTOOD.items()})
    assert listed(said) == set()


def test_an_address_that_remains_is_listed_though_it_was_fixed_elsewhere(project):
    said = project.fixes(LISTED | {"fixed.md": f"{LINK} [x](«/a»/new»)"})
    assert listed(said) == {(name, "2") for name in LISTED}
