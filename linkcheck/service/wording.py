"""The spider's messages name options. The service's users have fields and buttons."""

import re

_IN_THE_SERVICE = {
    r"with resume=true and (profile=full, or )?a higher limit": "with Resume, after raising it in Settings",
    r"with resume=true": "with Resume",
    r"give a valid login in start, .*? exact origin": "enter a Login, or a session cookie under Headers",
    r"use robots=false": "turn Robots off in its settings",
    r"with render=true": "with Render, if the operator offers that",
    r"start from that address, or add its network to allow_networks": "ask the operator to allow it",
}


def for_users(message: str) -> str:
    for pattern, words in _IN_THE_SERVICE.items():
        message = re.sub(pattern, words, message)
    return message
