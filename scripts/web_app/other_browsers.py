"""Run a script in the web app under Firefox or WebKit. Playwright cannot drive Debian's builds,
so a small page opens the app in a frame, and posts the result back."""

import json
import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from tempfile import TemporaryDirectory
from typing import Any

_PATIENCE = 300
_PROBE = """<!doctype html><iframe src="app/" width="900" height="600"></iframe><script>
document.querySelector("iframe").onload = async ({ target: { contentWindow: app } }) => {
  const until = async (find) => {
    while (!find()) await new Promise((done) => setTimeout(done, 100));
    return find();
  };
  const all = (selector) => [...app.document.querySelectorAll(selector)];
  const shown = (selector) => until(() => all(selector).find((one) => one.offsetWidth));
  let result;
  try {
    await until(() => app.paniclab);
    result = await (SCRIPT)({ app, shown, until, photo: await (await fetch("photo")).blob() });
  } catch (error) {
    result = { status: error.message };
  }
  fetch("result", { method: "POST", body: JSON.stringify(result) });
};
</script>"""
# Or it would call its maker's hosts as it starts.
_FIREFOX_SETTINGS = """user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1"); user_pref("network.proxy.http_port", {port});
user_pref("network.proxy.ssl", "127.0.0.1"); user_pref("network.proxy.ssl_port", {port});
user_pref("network.proxy.failover_direct", false); user_pref("network.dns.disabled", true);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);"""


def _firefox() -> list[str] | None:
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return [program, "--headless", "--no-remote", "--profile", "."] if program else None


def _webkit() -> list[str] | None:
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    return ["xvfb-run", "-a", str(program)] if program and shutil.which("xvfb-run") else None


BROWSERS: dict[str, Callable[[], list[str] | None]] = {"firefox": _firefox, "webkit": _webkit}


def run_in(browser: str, app: Path, photo: Path, scripts: Sequence[str]) -> Iterator[Any]:
    """The browser is started anew for each script, with the same profile."""
    results = Queue[bytes]()

    class Host(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path == "/result":
                results.put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(404)

        def log_message(self, *_: object) -> None:
            pass

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / "app").symlink_to(app)
        shutil.copy(photo, folder / "photo")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=scratch)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            (folder / "user.js").write_text(_FIREFOX_SETTINGS.format(port=server.server_port))
            for number, script in enumerate(scripts):
                (folder / f"{number}.html").write_text(_PROBE.replace("SCRIPT", script))
                address = f"http://127.0.0.1:{server.server_port}/{number}.html"
                child = subprocess.Popen(
                    [*(BROWSERS[browser]() or ()), address],
                    cwd=folder,
                    env=os.environ | {"HOME": scratch},
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
                try:
                    yield json.loads(results.get(timeout=_PATIENCE))
                finally:
                    os.killpg(child.pid, signal.SIGTERM)
                    child.wait()
            server.shutdown()
