from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.session.camera import Camera
from paniclab_vision.vision.networks import run_sync
from tests.session.scripted import Evening
from tests.support import WEBCAM


class FailingAtFirst:
    def __init__(self):
        self.reader, self.faults = load_referee().reader, [ZeroDivisionError()]
        self.networks = self.reader.networks

    async def read(self, *values, **options):
        if self.faults:
            raise self.faults.pop()
        return await self.reader.read(*values, **options)


def test_a_fault_in_the_live_loop_is_logged_told_and_survived(caplog):
    table, camera, picture = Evening(live=False), Camera(FailingAtFirst()), open_picture(WEBCAM)
    for frame in range(30):
        table.store.apply(run_sync(camera.see(frame / 15, picture)))
    assert "ZeroDivisionError" in caplog.text
    assert table.view["state"] == "rolled"
    assert table.view["notices"][0].startswith("A fault in the program")
