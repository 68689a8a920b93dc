"""`paniclab watch` and `paniclab serve`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from paniclab_vision.cli import options
from paniclab_vision.cli.camera import open_feed
from paniclab_vision.cli.output import plain_errors, say, say_json
from paniclab_vision.language import Language, Text
from paniclab_vision.referee.options import JudgeOptions

if TYPE_CHECKING:
    from paniclab_vision.desktop.feed import Feed


def watch(
    source: options.SourceOption = None,
    as_json: Annotated[
        bool, Option("--json", help="Open no page; print each event as a line of JSON.")
    ] = False,
    rules: options.RulesOption = None,
    start: options.Start = None,
    lang: options.Lang = Language.EN,
    port: options.Port = None,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
) -> None:
    """Referee live, with a webcam and a page to look at.

    Example: paniclab watch --source game.mp4
    """
    request = JudgeOptions(rules, start, lang)
    with plain_errors(lang), suppress(KeyboardInterrupt):
        feed = open_feed(source, lang)
        if as_json:
            _print_events(feed, request)
        else:
            _run_page(feed, request, port, lan=lan, browser=not no_browser)


def serve(
    port: options.Port = None,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Open the page without a camera, for photos and the score.

    Example: paniclab serve --lan
    """
    with plain_errors(lang), suppress(KeyboardInterrupt):
        _run_page(None, JudgeOptions(lang=lang), port, lan=lan, browser=not no_browser)


def _print_events(feed: "Feed", request: JudgeOptions) -> None:
    from paniclab_vision.live.game import LiveGame

    game, said = LiveGame(Referee(), request), set()
    for frame in feed.frames():
        for event in game.feed(frame):
            say_json(event | {"source": feed.source.name})
        for complaint in feed.complaints():
            if complaint.template not in said:
                said.add(complaint.template)
                say(complaint, request.lang, aside=True)


def _run_page(
    feed: "Feed | None", request: JudgeOptions, port: int | None, *, lan: bool, browser: bool
) -> None:
    import webbrowser

    import segno

    from paniclab_vision.web.server import PageServer

    server, lang = PageServer(feed, request, port, lan=lan), request.lang
    say(Text("The page is at {url}", url=server.url), lang)
    if lan and not server.phone_urls:
        say(Text("This computer is on no network, so no phone can reach it."), lang, aside=True)
    for url in server.phone_urls[:1]:
        segno.make(url).terminal(compact=True)
    for url in server.phone_urls:
        say(Text("On a phone in the same network: {url}", url=url), lang)
    say(Text("Press Ctrl+C to stop."), lang)
    server.run(on_ready=lambda: browser and webbrowser.open(server.url))
