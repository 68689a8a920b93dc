"""Draw the project's own pictures again: the demo, the README's and the tests' fixtures.

python -m scripts.draw_pictures
"""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image

from paniclab_vision.game.cards import SHAPES, SMALL_RING
from paniclab_vision.hosts.desktop.marked import marked_picture
from paniclab_vision.hosts.desktop.photos import jpeg
from paniclab_vision.hosts.desktop.referee import judge_photo
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.resources import DEMO_PICTURE
from scripts.measure.truth import label_of
from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_RING, Studio

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    demo = Studio(RULEBOOK_RING, "box", 7, (1600, 1080))
    demo.roll("tentacle purple striped yellow-white")
    DEMO_PICTURE.write_bytes(jpeg(demo.photo(), 88))
    if (judged := judge_photo(DEMO_PICTURE, JudgeOptions())).picture:
        marked = marked_picture(judged.picture, judged.verdict)
        small = cv2.resize(marked, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
        (ROOT / "docs/verdict.jpg").write_bytes(jpeg(small, 85))

    webcam, phone = Studio(RULEBOOK_RING, "box", 2, (1920, 1080)), Studio(RULEBOOK_RING, "box", 3)
    webcam.roll("tentacle orange striped red-black")
    phone.roll("slug purple dotted blue-white")
    phone.camera = replace(laying.aim(phone.rng, phone.table, (2016, 1512), 42, 0.9), roll=0)
    names = [card.name for card in SHAPES[:SMALL_RING]]
    kit = Studio(
        [names[index] for index in np.random.default_rng(4).permutation(SMALL_RING)], "shapes", 4
    )
    laying.put_marker(kit.rng, kit.table, 0)
    kit.roll("circle square blue down")
    first = min(
        place
        for place, tile in enumerate(kit.table.tiles)
        if place and tile.name in ("circle-blue", "square-blue")
    )
    laying.put_token(kit.rng, kit.table, 1, first)
    laying.put_token(kit.rng, kit.table, 2, (first + 3) % SMALL_RING)

    folder, lines = ROOT / "tests/fixtures/images", []
    for name, studio in {"webcam": webcam, "phone": phone, "kit": kit}.items():
        (folder / f"{name}.jpg").write_bytes(jpeg(studio.photo(), 85))
        lines.append(
            json.dumps(
                {"format": 1, "file": f"{name}.jpg", "kind": name, **label_of(studio.scene())}
            )
        )
    pillow_heif.from_pillow(Image.open(folder / "webcam.jpg")).save(
        folder / "webcam.heic", quality=45
    )
    (folder / "labels.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
