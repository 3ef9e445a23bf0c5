"""Sums France's communes by département, for `sample_data/departements.csv`.

Usage: derive_departements.py FOLDER, where the npm package @etalab/decoupage-administratif 6.0.0
has been unpacked.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

TARGET = Path(__file__).parents[1] / "sample_data/departements.csv"
VILLAGE = 2000


def derive(folder: Path) -> None:
    sizes: dict[str, list[int]] = defaultdict(list)
    for commune in json.loads((folder / "data/communes.json").read_text("utf-8")):
        if commune["type"] == "commune-actuelle" and commune["zone"] == "metro":
            sizes[commune["departement"]].append(commune.get("population", 0))
    departements = json.loads((folder / "data/departements.json").read_text("utf-8"))
    names = {one["code"]: one["nom"] for one in departements}
    with TARGET.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["region", "name", "population", "share"])
        for code, people in sorted(sizes.items()):
            share = 100 * sum(size for size in people if size < VILLAGE) / sum(people)
            # Paris alone has another code in ISO 3166-2.
            region = "FR-75C" if code == "75" else f"FR-{code}"
            table.writerow([region, names[code], sum(people), f"{share:.1f}"])


if __name__ == "__main__":
    derive(Path(sys.argv[1]))
