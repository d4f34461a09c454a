"""Sends the embedded server a long job in which every name is new, and watches its memory.

python -m lab.operations.endurance [--documents 50000]
"""

import argparse
import sys
import time

from lab.operations.documents import document, json_lines
from lab.operations.topology import embedded


def main() -> None:
    """The first tenth is the warm-up. Exits with 1 if memory then grows by a tenth or more."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=50_000)
    count = parser.parse_args().documents
    body = json_lines(document(number, sentences=1) for number in range(count))
    with embedded() as topology:
        client, gateway, sizes = topology.client, topology.servers["gateway"], []
        job = client.post("/jobs", content=body, headers={"content-type": "application/jsonl"}).json()
        for tenth in range(1, 11):
            while (job := client.get(f"/jobs/{job['id']}?limit=1").json())["waiting"] > count - count * tenth // 10:
                time.sleep(1)
            sizes.append(gateway.memory())
            each = [round(member.memory_info().rss / 1e6) for member in gateway.family()]
            print(f"{job['done']:7,} done  {gateway.cpu_seconds():5.0f} CPU s  {sizes[-1]:5.0f} MB {each}", flush=True)
    growth = max(sizes) / sizes[0] - 1
    print(f"growth after warm-up: {growth:.1%}")
    sys.exit(growth >= 0.1 or job["done"] != count)


if __name__ == "__main__":
    main()
