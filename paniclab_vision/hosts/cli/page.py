"""`paniclab watch` and `paniclab serve`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Exit, Option

from paniclab_vision.game.seats import Seats, parse_seats
from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.output import plain_errors, say, say_json
from paniclab_vision.hosts.cli.webcam import open_feed
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.referee.options import JudgeOptions

if TYPE_CHECKING:
    from paniclab_vision.hosts.desktop.video.feed import Feed
    from paniclab_vision.hosts.server.server import PageServer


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
    seat: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=HOUR",
            help="Where a player sits: 12 is the picture's top, 3 its right. Once for each.",
        ),
    ] = None,
) -> None:
    """Referee live, with a webcam and a page to look at.

    Example: paniclab watch --source game.mp4
    """
    with plain_errors(lang), suppress(KeyboardInterrupt):
        seats, asked = _parse_seat_options(seat or [], lang), JudgeOptions(rules, start, lang)
        if as_json:
            _print_events(open_feed(source, lang), asked, seats)
        else:
            # Before the camera is opened, which the program that has the table may hold.
            server = _new_page_server(port, lan=lan)
            server.open(open_feed(source, lang), asked, seats)
            _run_page(server, lang, lan=lan, browser=not no_browser)


def _parse_seat_options(typed: list[str], lang: Language) -> Seats:
    try:
        return parse_seats(typed)
    except InputError as error:
        raise BadParameter(error.text.say(lang), param_hint="--seat") from None


def serve(
    port: options.Port = None,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Open the page. Unlike `watch`, it starts no webcam itself.

    Example: paniclab serve --lan
    """
    with plain_errors(lang), suppress(KeyboardInterrupt):
        server = _new_page_server(port, lan=lan)
        server.open(None, JudgeOptions(lang=lang), None)
        _run_page(server, lang, lan=lan, browser=not no_browser)


def _print_events(feed: "Feed", asked: JudgeOptions, seats: Seats) -> None:
    """Referee a video or a camera with no page, and print each event as a line of JSON."""
    from paniclab_vision.hosts.desktop.referee import family_referee
    from paniclab_vision.hosts.desktop.session_thread import new_session
    from paniclab_vision.hosts.desktop.video.live_runner import events_of
    from paniclab_vision.session.state import Snapshot

    session = new_session(Snapshot(), asked, seats)
    said = set()
    for events in events_of(session, feed.frames(), family_referee().reader):
        for event in events:
            say_json(event | {"source": feed.source.name})
        live = session.view().live
        for notice in (*feed.complaints(), *(live.notices if live else ())):
            if notice.template not in said:
                said.add(notice.template)
                say(notice, asked.lang, aside=True)
    raise Exit(int(feed.damaged))


def _new_page_server(port: int | None, *, lan: bool) -> "PageServer":
    from paniclab_vision.hosts.server.server import PageServer

    return PageServer(port, lan=lan)


def _run_page(server: "PageServer", lang: Language, *, lan: bool, browser: bool) -> None:
    """Print the page's addresses, open a browser if wanted, and serve until Ctrl+C."""
    import webbrowser

    import segno

    say(Text("The page is at {url}", url=server.url), lang)
    if lan and not server.phone_urls:
        say(Text("This computer is on no network, so no phone can reach it."), lang, aside=True)
    for url in server.phone_urls[:1]:
        segno.make(url).terminal(compact=True)
    for url in server.phone_urls:
        say(Text("On a phone in the same network: {url}", url=url), lang)
    say(Text("Press Ctrl+C to stop."), lang)
    server.run(on_ready=lambda: browser and webbrowser.open(server.url))
