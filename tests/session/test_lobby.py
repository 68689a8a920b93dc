"""The lobby's checks follow the live picture, and advise only on what would stop play."""

from paniclab_vision.hosts.desktop.photos import jpeg, open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.session.camera import Camera
from paniclab_vision.vision.networks import run_sync
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from tests.session.scripted import Evening


def watch(table, camera, studio, seconds=2):
    picture = open_picture(jpeg(studio.photo(), 90))
    for _ in range(15 * seconds):
        table.time += 1 / 15
        table.store.apply(run_sync(camera.see(table.time, picture, fps=15)))
        camera.attend(table.store.view())
    return table.view["ready"]


def test_the_table_is_dark_only_until_the_lamp_is_on():
    table, camera = Evening(live=False), Camera(load_referee().reader)
    table.begin(awaits_go=True)
    studio = Studio(RULEBOOK_RING, "box", 2, (1280, 720), room=30)
    studio.roll(RULEBOOK_ROLLS[0])
    studio.light = 0.02
    assert watch(table, camera, studio)["remedy"] == "The table is dark. Add light."
    studio.light = 1
    ready = watch(table, camera, studio)
    assert (ready["remedy"], [check["good"] for check in ready["checks"]]) == (None, [True] * 3)


def test_a_small_dim_slow_picture_that_can_be_read_gets_no_advice():
    table, camera = Evening(live=False), Camera(load_referee().reader)
    table.begin(awaits_go=True)
    studio = Studio(RULEBOOK_RING, "box", 2, (1120, 630))
    studio.light = 0.3
    assert watch(table, camera, studio)["remedy"] is None
