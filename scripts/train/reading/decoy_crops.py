"""False detections, which both readers must learn to refuse."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import detect
from paniclab_vision.vision.imaging.arrays import length
from paniclab_vision.vision.imaging.crops import top_frames
from paniclab_vision.vision.networks import Network, run_sync
from scripts.scenes import laying
from scripts.scenes.render import render
from scripts.scenes.table import TILE
from scripts.scenes.tabletops import BUSY, lattice
from scripts.train.reading.piece_crops import NOTHING, piece_example
from scripts.train.staging import NO_POSE, Example, Stage, any_tilt, photographed, scale_at


def decoy_crops(detector: Network, rng: Generator, stage: Stage, network: str) -> Iterator[Example]:
    """What a detector takes for tiles where none lie, or for pieces on a table that has none."""
    table = stage.table(rng, (*BUSY, lattice, lattice, lattice), real=0.35)
    table.tiles = laying.lay_ring(rng, laying.deal(rng, stage.stock.deck, hard=True), messy=True)
    laying.clutter(rng, table, hard=True)
    camera = laying.aim(rng, table, (1024, 768), any_tilt(rng), rng.uniform(0.8, 1.5))
    scene = render(rng, table, camera)
    picture = open_picture(photographed(rng, scene.image, 70, 0.8, rng.random()))
    detected = run_sync(
        detect(
            detector,
            picture,
            rng.uniform(22, 42) / (TILE * scale_at(camera, np.zeros(2))),
            least_score=1e-6,
        )
    )
    if network == "tiles":
        detections, real = (
            detected.tiles,
            camera.project(np.array([tile.at for tile in table.tiles])),
        )
        is_false = length(detections.centers[:, None] - real).min(axis=1) > 1.1 * detections.sizes
        for center, axes in list(
            zip(detections.centers[is_false], detections.axes[is_false], strict=True)
        )[:20]:
            cover = np.mean(cv2.getRectSubPix(scene.cover, (40, 40), center.tolist())) / 255
            name = labels.COVERED if cover > 0.4 else labels.TABLE
            crop = picture.pyramid.tiles(center[None], axes[None])[0]
            yield {"image": crop, "label": np.array([name, NO_POSE])}
        return
    middle = np.zeros(2)
    slant, rise = camera.axes(middle), camera.project(middle, 1) - camera.project(middle)
    for detections, is_die, most in ((detected.dice, True, 24), (detected.discs, False, 10)):
        count = len(centers := detections.centers[:most])
        slants = np.tile(slant, (count, 1, 1))
        rises = rise + rng.normal(0, 0.2 * scale_at(camera, middle), (count, 2))
        frames = top_frames(centers, detections.sizes[:most], slants, rises, is_die)
        for crop in picture.pyramid.pieces(*frames, is_die):
            yield piece_example(crop, NOTHING)
