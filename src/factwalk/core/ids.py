"""Ids are hashes of content, so the same document always gives the same ids."""

import hashlib


def content_id(prefix: str, *parts: object) -> str:
    """An id such as `e_5c1f...`. Its 96 bits make a collision unlikely among billions."""
    digest = hashlib.blake2b(digest_size=12)
    for part in parts:
        data = str(part).encode(errors="surrogatepass")
        digest.update(b"%d:%s" % (len(data), data))
    return f"{prefix}_{digest.hexdigest()}"
