"""What is a link in each kind of file, and what only looks like one."""

import pytest

MOVES = {"/a": "/new", "/q?x=1&y=2": "/r?x=1&copy=2", "https://old.org/x": "https://new.org/y"}
OUTSIDE = "«https://old.org/x»https://new.org/y»"

HTML = f"""<!doctype html><title><a href="/a"></title>
<a href="«/a»/new»">/a</a> <a href="/about"> <a href="/a/b"> <a href="/a?b"> <a href="/b/a"> <a href="/A">
<A class=x HREF = '«/a»/new»#Top&amp;tail'> <a href=«/a»/new»> <a href=" «/a»/new» "> <a href="«&#47;a»/new»#b">
<a title='href="/a"' data-id="/a" onclick="x > y"
   href="«/q?x=1&amp;y=2»/r?x=1&amp;copy=2»"> <a href="«/q?x=1&y=2»/r?x=1&amp;copy=2»">
<img srcset="«/a»/new» 1x, /a,b 2x,«/a»/new»" alt="/a"> <picture><source srcset="«/a»/new»"></picture>
<p style="background: url(&quot;«/a»/new»&quot;), url(«/a»/new»)">https://old.org/x</p>
<style>/* url(/a) */ p {{ background: url('«/a»/new»') }}</style>
<meta http-equiv="refresh" content="0; url=«/a»/new»"> <link rel=preconnect href="https://old.org/x">
<!-- <a href="/a"> --> <script src="{OUTSIDE}">document.write('<a href="/a">')</script>
<textarea><a href="/a"></textarea> <pre>&lt;a href="/a"&gt; <a href="/a">x</a></pre> <code><img src="/a"></code>
{{% highlight html %}}<a href="/a">{{% endhighlight %}} <a href="{OUTSIDE}">
"""
CSS = f"""@import "«/a»/new»"; @import url({OUTSIDE}) print; @namespace svg url(https://old.org/x);
/* url(/a) */ \f p::after {{ content: "url(/a)" "/a"; background: URL( «/a»/new»#b ), url(/about) }}
@media print {{ p {{ background: image-set("«/a»/new»" 1x, url('«\\2f a»/new»') 2x) }} }}
"""
MARKDOWN = f"""---
aliases: [/a, https://old.org/x]
---
# [Title](«/a»/new»)

[x](«/a»/new»#b "/a") ![x](<«/a»/new»>) [x](/about) [![x](«/a»/new»)](«/a»/new») /a (/a) \\[x](/a) [x](/a b)
[https://old.org/x]({OUTSIDE}) <{OUTSIDE}> ({OUTSIDE}), **{OUTSIDE}**. https://old.org/xy
[see https://old.org/x too][ref] https://web.archive.org/web/2020/https://old.org/x
`[x](/a)` ``a ` [x](/a)`` <code>[x](/a) https://old.org/x</code> <!-- [x](/a) --> a <b and [x](«/a»/new»)
<a href="«/a»/new»">https://old.org/x</a> `<a href="/a">` \\<a href="/a"> [x](«/q?x=1&amp;y=2»/r?x=1&copy=2»)

[ref]: «/a»/new» "Title"
[next]:
  <{OUTSIDE}>
[^note]: [x](«/a»/new»)

Text

    [code](/a)

- item

    [continued](«/a»/new»)

      [code](/a)

  ```
  [code](/a)
  ```

> [quoted](
> «/a»/new»)
> ~~~
> https://old.org/x

!!! note

    [text](«/a»/new»)

        [code](/a)

| a | b |
|---|---|
| [x](«/a»/new») | `[x](/a)` |

<div>
<img src="«/a»/new»">
</div>

<!--

[x](/a)

-->

````md
```
[x](/a)
```
````
"""
MDX = f"""import A from "https://old.org/x"
export const b = "[x](/a)"

<Card style={{{{a: 1 > 0}}}} href="«/a»/new»" title="/a">
    [indented](«/a»/new») <Link to='«/a»/new»'>https://old.org/x</Link>

    ```
    [x](/a)
    ```
</Card>

{{/* [x](/a) */}} {OUTSIDE}

<Sample>{{`

<a href="/a">

`}}</Sample>
"""
RST = f"""`Text <«/a»/new»#b>`_, `more
text <{OUTSIDE}>`__, {OUTSIDE}. ``https://old.org/x`` ```x </a>`_`` :doc:`x </a>`
{OUTSIDE}\\ , :code:`https://old.org/x` `x </about>`_ <{OUTSIDE}>

.. _name: {OUTSIDE}
.. _`a: b`:
   «/a»/new»
.. __: «/a»/new»
.. _long: https://old.org/x
   /goes/on

__ «/a»/new»

.. image:: «/a»/new»
   :target: {OUTSIDE}

.. |logo| image:: «/a»/new»

.. figure:: «/a»/new»

   See {OUTSIDE}

Code::

    https://old.org/x

- Item::

      https://old.org/x

  Text {OUTSIDE}

Quoted::

> https://old.org/x

.. code-block:: rst

   `x </a>`_

.. note:: Such as::

      https://old.org/x

   Text {OUTSIDE}

.. unknown:: https://old.org/x

.. A comment
   https://old.org/x

>>> get("https://old.org/x")

.. raw:: html

   <a href="«/a»/new»">https://old.org/x</a>

+---------------+---+
| `x <«/a>`_  »/new>`_»   | b |
+---------------+---+
| `tight </a>`_ | b |
+---------------+---+

============  ===
`x <«/a>`_  »/new>`_»   `x <«/a»/new»>`_
============  ===

`Fits <«/a»/new»>`_
================

`Tight </a>`_
=============
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.html", HTML), ("a.css", CSS), ("a.md", MARKDOWN), ("a.mdx", MDX), ("a.rst", RST)],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_links_change_and_nothing_else(project, name, text, line_end):
    project.scanned(MOVES)
    project.fixes({name: text.replace("\n", line_end)})


def test_what_would_break_the_layout_is_listed_with_its_line(project):
    project.scanned({"/a": "/much/longer"})
    said = project.fixes({"a.rst": "`T </a>`_\n=========\n\n+-----------+\n| `x </a>`_ |\n+-----------+\n"})
    assert "src/a.rst:1: the title would be longer than its underline" in said
    assert "src/a.rst:5: the new address does not fit its table cell" in said


def test_an_address_never_becomes_markup(project):
    project.scanned({"https://o.org/": "https://n.org/a'b)?{c}`d`|&lt;#\"><e f>"})
    project.fixes(
        {
            "a.html": "<a href='«https://o.org/»https://n.org/a&#39;b)?%7Bc%7D%60d%60|&amp;lt;#%22%3E%3Ce%20f%3E»'>",
            "a.mdx": "[x](«https://o.org/»https://n.org/a'b%29?%7Bc%7D%60d%60%7C&amp;lt;#%22%3E%3Ce%20f%3E»)",
            "a.css": "p{background:url(«https://o.org/»https://n.org/a%27b%29?%7Bc%7D%60d%60|&lt;#%22%3E%3Ce%20f%3E»)}",
        }
    )
