"""Which camera has the table: the computer's own, or the last page's that asked."""

from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.hosts.desktop.video.feed import Feed
from paniclab_vision.hosts.desktop.video.live_runner import LiveRunner
from paniclab_vision.hosts.server.frames import PostedFrames
from paniclab_vision.vision.table_reader import TableReader


class OwnOrPageCamera:
    """The computer's camera and a page's, of which at most one runs."""

    def __init__(self, feed: Feed | None, reader: TableReader, session: SessionThread) -> None:
        self._feed, self._reader, self._session = feed, reader, session
        self._own = LiveRunner(feed, reader, session) if feed else None
        self._pages: LiveRunner | None = None
        self.posted = PostedFrames()
        """Where the frames of the page's camera go."""

    def start(self) -> None:
        """Start the computer's own camera, if it has one."""
        if self._own:
            self._own.start()

    def switch(self, is_pages: bool) -> None:
        """Give the table to a new page's camera, or back to the computer's."""
        if self._pages:
            self._pages.stop()
        self._pages, self.posted = None, PostedFrames()
        if self._own and self._feed:
            self._own.is_wanted = not is_pages
            self._feed.pause(is_pages)  # The page may want this very webcam.
        if is_pages:
            self._pages = LiveRunner(self.posted, self._reader, self._session)
            self._pages.start()

    def stop(self) -> None:
        """Ask both cameras to end."""
        for runner in filter(None, (self._own, self._pages)):
            runner.stop()

    def join(self) -> None:
        """Wait until both cameras' threads have ended."""
        for runner in filter(None, (self._own, self._pages)):
            runner.join()
