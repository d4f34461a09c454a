"""Finds relations of your own, with no training, and puts them in a DataFrame.

python examples/custom_schema.py
"""

from pathlib import Path

from factwalk.api import Factwalk, to_frame

here = Path(__file__).parent
results = Factwalk().stream(here / "news.jsonl", schema=here / "deals.yaml")
print(to_frame(results)[["document", "subject", "relation", "object", "confidence"]].to_string(index=False))
