"""Another system sends a text with the entities that it already knows, and gets facts back under its own ids.

    factwalk serve &
    python examples/call_gateway.py http://localhost:8000

It needs only the standard library.
"""

import json
import os
import sys
from urllib.request import Request, urlopen

body = {
    "id": "ticket-4711",
    "text": "Daniel Okafor works for Norvik Group. He lives in Bath.",
    "mentions": [
        {"start": 0, "end": 13, "type": "PERSON", "id": "contact-17"},
        {"start": 24, "end": 36, "type": "ORGANIZATION", "id": "account-3"},
    ],
}
headers = {"Content-Type": "application/json"}
if key := os.environ.get("FACTWALK_API_KEY"):
    headers["Authorization"] = f"Bearer {key}"

with urlopen(Request(f"{sys.argv[1]}/extract", json.dumps(body).encode(), headers)) as response:
    (result,) = json.load(response)["documents"]

for fact in result["relations"]:
    subject, object_ = (fact[end].get("external_id", fact[end]["name"]) for end in ("subject", "object"))
    print(subject, fact["relation"], object_)
