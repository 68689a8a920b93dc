"""`paniclab cameras`, `paniclab snap` and `paniclab calibrate`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from typer import Exit

from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.judging import Reporter
from paniclab_vision.hosts.cli.output import exit_with, plain_errors, say, say_json
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import SCHEMA

if TYPE_CHECKING:
    from paniclab_vision.hosts.desktop.video.feed import Feed


def open_feed(typed: str | None, lang: Language, *, as_it_is: bool = False) -> "Feed":
    """Open a source, by default the stored profile's, in the stored mode unless `as_it_is`."""
    from paniclab_vision.hosts.desktop.video import macos
    from paniclab_vision.hosts.desktop.video.cameras import Kind, parse_source
    from paniclab_vision.hosts.desktop.video.feed import Feed
    from paniclab_vision.store.disk.profiles import default_camera_profile, stored_camera_profile

    try:
        stored = stored_camera_profile()
    except InputError as error:
        say(error.text, lang, aside=True)
        stored = None
    source = parse_source(typed or (stored.source if stored else None))
    if source.kind is Kind.CAMERA and macos.will_ask_permission():
        say(Text("macOS is asking whether I may use the camera. Answer it."), lang, aside=True)
    if stored and stored.source == source.address and not as_it_is:
        return Feed(source, stored)
    return Feed(source, default_camera_profile())


def cameras(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """List the cameras by number and name.

    Example: paniclab cameras
    """
    from paniclab_vision.hosts.desktop.video.cameras import list_cameras

    found = list_cameras()
    for camera in found:
        if as_json:
            say_json({"number": camera.number, "name": camera.name})
        else:
            say(f"{camera.number:2}  {camera.name}")
    if not found:
        say(
            Text("No camera was found. Plug one in, or give a video file with --source."),
            lang,
            aside=as_json,
        )


def snap(
    source: options.SourceOption = None,
    as_json: options.Json = False,
    out: options.Out = None,
    rules: options.RulesOption = None,
    start: options.Start = None,
    lang: options.Lang = Language.EN,
    dice: options.Dice = "",
    cards: options.Set = None,
) -> None:
    """Take one picture with the webcam and judge it.

    Example: paniclab snap --source 1
    """
    from paniclab_vision.hosts.desktop.referee import judge_photo
    from paniclab_vision.hosts.desktop.video.feed import settled_picture

    with plain_errors(lang, as_json=as_json):
        image = settled_picture(feed := open_feed(source, lang))
    for complaint in feed.complaints():
        say(complaint, lang, aside=True)
    judged = judge_photo(image, JudgeOptions(rules, start, lang, dice, tuple(cards or ())))
    judged = replace(judged, verdict=replace(judged.verdict, source=feed.source.name))
    exit_with([Reporter(as_json, out).report(judged, "snap")])


def calibrate(
    source: options.SourceOption = None,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Check how the camera is aimed, and remember it. Never required.

    Example: paniclab calibrate --source logitech
    """
    from paniclab_vision.hosts.desktop.referee import judge_photo
    from paniclab_vision.hosts.desktop.video.feed import settled_picture
    from paniclab_vision.referee.aiming import Check, check_aim, check_race
    from paniclab_vision.store.disk.profiles import default_camera_profile, store_camera_profile

    with plain_errors(lang, as_json=as_json):
        judged = judge_photo(
            settled_picture(feed := open_feed(source, lang, as_it_is=True)), JudgeOptions()
        )
        if judged.picture is None:
            raise InputError("{one}", one=judged.verdict.text)
        verdict, causes = judged.verdict, {doubt.cause for doubt in judged.verdict.doubts}
        is_whole = verdict.table.ring and causes.isdisjoint(("no-game", "ring-cut", "ring-open"))
        no_ring = None if is_whole else verdict.text
        checks = [
            *(Check("mode", False, text) for text in feed.complaints()),
            *check_aim(judged.picture, verdict.table, no_ring),
        ]
        advice = check_race(verdict.table, no_ring, feed.fps)
        width, height = feed.size
        mirrored = verdict.table.mirrored
        path = store_camera_profile(
            replace(
                default_camera_profile(),
                source=feed.source.address,
                width=width,
                height=height,
                mirrored=mirrored,
            )
        )
    if as_json:
        say_json(
            {
                "schema": SCHEMA,
                "source": feed.source.name,
                "mirrored": mirrored,
                "checks": [check.to_dict(lang) for check in checks],
                "race": [check.to_dict(lang) for check in advice],
                "profile": str(path),
            }
        )
    else:
        for mark, group in (("!!", checks), ("--", advice)):
            for check in group:
                say(f"{'ok' if check.good else mark}  {check.text.say(lang)}")
        say(
            Text(
                "'watch' and 'snap' will use {name}. The profile is {path}",
                name=feed.source.name,
                path=str(path),
            ),
            lang,
        )
    raise Exit(0 if all(check.good for check in checks) else 3)
