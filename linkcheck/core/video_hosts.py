"""The well-known hosts whose pages answer 200 for a removed video, and the address that knows better."""

import re
from typing import NamedTuple
from urllib.parse import urlencode


class VideoHost(NamedTuple):
    name: str
    mark: str  # a part of each of its addresses
    video: re.Pattern[str]  # its group is the video's id
    watch_page: str
    oembed: str
    removed: tuple[int, ...]  # the oEmbed statuses that say so
    not_embeddable: tuple[int, ...]


HOSTS = (
    # oEmbed answers 401 where the owner forbids embedding, and the watch page plays all the same:
    # github.com/lycheeverse/lychee/issues/214. Its 403 is for a private video, or for the scanner:
    # github.com/ruby-oembed/ruby-oembed/pull/80. That and its 400 are unclear.
    VideoHost(
        "YouTube",
        "youtu",
        re.compile(
            r"https?://(?:youtu\.be/|(?:www\.|m\.)?youtube(?:-nocookie)?\.com/"
            r"(?:watch\?(?:[^#]*&)?v=|(?:embed|shorts|live|v)/))(?!videoseries|live_stream)([\w-]{11})(?![\w-])"
        ),
        "https://www.youtube.com/watch?v={}",
        "https://www.youtube.com/oembed",
        removed=(404,),
        not_embeddable=(401,),
    ),
)
MARKS = tuple(host.mark for host in HOSTS)


class Video(NamedTuple):
    host: VideoHost
    oembed: str  # the address that tells whether it exists


def video_at(url: str) -> Video | None:
    for host in HOSTS:
        if found := host.video.match(url):
            query = urlencode({"url": host.watch_page.format(found[1]), "format": "json"})
            return Video(host, f"{host.oembed}?{query}")
    return None
