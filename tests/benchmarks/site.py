"""A generated site, served fast enough not to be what is measured: python -m tests.benchmarks.site PORT PAGES"""

import asyncio
import sys

MENU = [f"/page/{n}" for n in range(1, 40)] + ["/dead-footer"]
TEXT = "<p>Some words, of the kind that pages have.</p>" * 100


def anchors(urls):
    return "".join(f'<a href="{url}">to {n}</a>\n' for n, url in enumerate(urls))


def respond(target, port, pages):
    """The status, type and body for /page/N, /image/N.png and the special starts."""
    section, _, name = (target[1:] or "page/0").partition("/")
    if section == "page" and name.isdecimal() and int(name) < pages:
        n = int(name)
        children = [f"/page/{child}" for child in range(10 * n + 1, 10 * n + 11) if child < pages]
        related = [f"/page/{n * step % pages}#top-{step % 2}" for step in range(3, 13)]
        body = f'<title>{n}</title><h1 id="top-0">{n}</h1><p id="top-1">{TEXT}<img src="/image/{n}.png">'
        return 200, "text/html", body + anchors(MENU + children + related)
    if section == "image":
        return 200, "image/png", "image"
    if section == "outside":
        return 200, "text/html", f"<title>Elsewhere</title>{TEXT}"
    if section == "hosts":  # names under .test lead to this server
        return 200, "text/html", anchors(f"http://h{n}.test:{port}/outside" for n in range(int(name)))
    if section == "dead":
        return 200, "text/html", anchors(f"/gone/{n}" for n in range(int(name)))
    if section == "both":
        return 200, "text/html", anchors(["/page/0", f"/dead/{name}"])
    return 404, "text/plain", ""


class Site(asyncio.Protocol):
    def __init__(self, port, pages):
        self.port, self.pages, self.received = port, pages, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        *requests, self.received = (self.received + data).split(b"\r\n\r\n")
        for request in requests:
            method, target, _ = request.decode().split(" ", 2)
            status, media_type, body = respond(target, self.port, self.pages)
            if b"if-none-match" in request.lower():
                status, body = 304, ""
            head = f'HTTP/1.1 {status} -\r\nContent-Type: {media_type}\r\nETag: "1"\r\nContent-Length: {len(body)}'
            self.transport.write(f"{head}\r\n\r\n{'' if method == 'HEAD' else body}".encode())


async def serve(port, pages):
    server = await asyncio.get_running_loop().create_server(
        lambda: Site(port, pages), "127.0.0.1", port, backlog=1024
    )
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(*map(int, sys.argv[1:])))
