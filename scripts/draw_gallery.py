"""Draws the gallery's recipes, for the pictures in the studio and in the README.

Usage: draw_gallery.py [FOLDER [NAME...]]. The A4 pictures that the small ones are made of stay in
FOLDER. With names, only those recipes are drawn.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "web/studio/panels/recipes/gallery"
IN_README = ("routes", "unemployment")


def draw(recipe: Path, folder: Path) -> None:
    name, printed = recipe.stem, folder / f"{recipe.stem}.png"
    command = ["replay", str(recipe), "--png", str(printed), "--png-size", "1169x827@3"]
    subprocess.run(
        [sys.executable, "-m", "tabwire", *command], check=True, stdout=subprocess.DEVNULL
    )
    picture = Image.open(printed).convert("RGB")
    targets = {GALLERY / f"pictures/{name}.webp": 540}
    if name in IN_README:
        targets[ROOT / f"docs/images/gallery-{name}.webp"] = 1440
    for target, width in targets.items():
        size = (width, round(width * picture.height / picture.width))
        target.parent.mkdir(exist_ok=True)
        picture.resize(size, Image.Resampling.LANCZOS).save(target, quality=82, method=6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for recipe in sorted(GALLERY.glob("*.recipe")):
            if recipe.stem in sys.argv[2:] or not sys.argv[2:]:
                draw(recipe, Path(sys.argv[1] if sys.argv[1:] else temporary))
