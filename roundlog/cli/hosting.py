"""The verbs that put a campaign on the network."""

import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread

import click
from click.core import ParameterSource
from msgspec.structs import asdict

import roundlog
from roundlog import hosting, seats
from roundlog.cli.campaign import has_begun, is_missing, say_empty
from roundlog.cli.diagnostics import show_diagnostics
from roundlog.cli.options import campaign_options, json_option, log_option
from roundlog.cli.output import echo, heading, plain, print_json, say, shell_line, table
from roundlog.hosting import FIRST_SEAT
from roundlog.seats import Role

DEFAULT_PORT = 8000

_POSITIVE = click.IntRange(min=1)


@click.group()
def seat() -> None:
    """Say who may use the server, and as what."""


@seat.command("add")
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["gm", "player", "spectator"]),
    default="player",
    show_default=True,
    help="A GM may do anything, a player answers for their own fighters, and a spectator reads.",
)
@click.option("--plays", multiple=True, metavar="FIGHTER", help="A fighter of the player's. Repeat for more.")
@click.option("--person", metavar="ID", help="Your own id for them, which can stand for the seat's name.")
@campaign_options
def add_seat(
    name: str,
    role: Role,
    plays: tuple[str, ...],
    person: str | None,
    campaign: str,
    where: str,
    as_json: bool,
) -> None:
    """Add a seat, and print its token this once."""
    with roundlog.open(where) as log:
        is_new = is_missing(log, campaign)
        issued = seats.add(log, name, role, plays=plays, campaign=campaign, person=person)
        _hand_over(issued, as_json=as_json)
        if is_new and not as_json:
            say(f"There was no campaign {campaign}, so this seat begins it.", err=True, fg="yellow")
        _warn_of_strangers(log, issued.booking)


@seat.command("edit")
@click.argument("name")
@click.option("--plays", multiple=True, metavar="FIGHTER", help="Repeat for each that it is to play.")
@click.option("--name", "rename", metavar="NAME", help="A new name.")
@campaign_options
def edit_seat(
    name: str, plays: tuple[str, ...], rename: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Change whom a seat plays, or its name. Its link goes on working."""
    if not plays and rename is None:
        raise click.UsageError("Give --plays, --name or both.")
    with roundlog.open(where, create=False) as log:
        booking = seats.edit(log, name, campaign, plays=plays or None, rename=rename)
        if as_json:
            print_json(booking)
        else:
            say(
                f"{booking.name} now plays {', '.join(booking.plays)}."
                if plays
                else f"{name} is now {booking.name}."
            )
        _warn_of_strangers(log, booking)


@seat.command("renew")
@click.argument("name")
@campaign_options
def renew_seat(name: str, campaign: str, where: str, as_json: bool) -> None:
    """Give a seat a new token, and end its old one."""
    with roundlog.open(where, create=False) as log:
        _hand_over(seats.renew(log, name, campaign), as_json=as_json)


@seat.command("list")
@click.option("--revoked", is_flag=True, help="Show the revoked ones too.")
@campaign_options
def list_seats(revoked: bool, campaign: str, where: str, as_json: bool) -> None:
    """Show a campaign's seats."""
    with roundlog.open(where, create=False) as log:
        bookings = seats.list(log, campaign, revoked=revoked)
    if as_json:
        print_json({"seats": bookings})
    elif bookings:
        columns = {
            "Seat": [b.name for b in bookings],
            "Role": [b.role for b in bookings],
            "Plays": [", ".join(b.plays) for b in bookings],
            "Added": [b.added[:10] for b in bookings],
        }
        if revoked:
            columns["Revoked"] = [(b.revoked or "")[:10] for b in bookings]
        if any(b.person for b in bookings):  # two seats with the same name differ only in this
            columns["Person"] = [b.person or "" for b in bookings]
        table(list(columns), list(zip(*columns.values(), strict=True)))
    else:
        say_empty(where, campaign, f"The campaign {campaign} has no seats. Add one", "seat add NAME")


@seat.command("revoke")
@click.argument("name")
@campaign_options
def revoke_seat(name: str, campaign: str, where: str, as_json: bool) -> None:
    """End a seat, and its open streams."""
    with roundlog.open(where, create=False) as log:
        booking = seats.revoke(log, name, campaign)
    if as_json:
        print_json(booking)
    else:
        say(f"{booking.name} no longer has a seat in {booking.campaign}.")


@click.command("host-key")
@log_option
@json_option
def host_key(where: str, as_json: bool) -> None:
    """Make the key that creates and erases campaigns over HTTP. It ends any earlier one."""
    with roundlog.open(where) as log:
        token = hosting.new_key(log)
    if as_json:
        print_json({"token": token})
        return
    say("This key can make, list and erase every campaign. It is shown only this once:")
    echo(f"\n  {token}")


def _warn_of_strangers(log: roundlog.Log, booking: seats.Booking) -> None:
    for warning in seats.strangers(log, booking):
        say(warning, err=True, fg="yellow")


def _hand_over(issued: seats.Issued, *, as_json: bool) -> None:
    booking = issued.booking
    if as_json:
        print_json(asdict(booking) | {"token": issued.token})
        return
    role = {"gm": "a GM", "player": "a player", "spectator": "a spectator"}[booking.role]
    playing = f", playing {', '.join(booking.plays) or 'nobody'}" if booking.role == "player" else ""
    say(f"{booking.name} is {role} in {booking.campaign}{playing}. The token is shown only this once:")
    echo(f"\n  {issued.token}\n")
    say("Its link is the server's address and then the token, such as:")
    echo(f"\n  http://127.0.0.1:{DEFAULT_PORT}/#token={issued.token}")


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Where to listen. 0.0.0.0 lets phones in."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 is any free one.",
)
@click.option("--address", metavar="IP", help="Which of this machine's addresses or adapters goes in links.")
@click.option("--public-url", metavar="URL", help="The address for players' links, if it is behind a proxy.")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let pages from there call the API. Repeat for more.",
)
@click.option("--max-body", "body_bytes", type=_POSITIVE, metavar="BYTES", help="The largest request.")
@click.option(
    "--max-rate", "commands_per_second", type=_POSITIVE, metavar="N", help="A seat's commands a second."
)
@click.option("--max-streams", "streams", type=_POSITIVE, metavar="N", help="A seat's open streams.")
@click.option("--max-reports", "reports", type=_POSITIVE, metavar="N", help="A seat's reports at once.")
@click.option(
    "--max-tokenless",
    "tokenless_per_second",
    type=_POSITIVE,
    metavar="N",
    help="An address's requests a second with no valid token.",
)
@click.option("--open", "opens", is_flag=True, help="Open the campaign's page in a browser.")
@click.option("--quiet", is_flag=True, help="Log faults only, and not each request.")
@click.option(
    "--campaign",
    default="main",
    show_default=True,
    metavar="NAME",
    help="The campaign that needs a GM's link.",
)
@log_option
@click.option("--json", "as_json", is_flag=True, help="Print the address, and each log line, as JSON.")
def serve(
    host: str,
    port: int,
    address: str | None,
    public_url: str | None,
    origins: tuple[str, ...],
    opens: bool,
    quiet: bool,
    campaign: str,
    where: str,
    as_json: bool,
    **limits: int | None,
) -> None:
    """Serve the web table and the HTTP API, for every campaign in the log."""
    from roundlog.server import Limits, app, application, links, running  # `seat` has no need of these

    most = Limits(**{name: limit for name, limit in limits.items() if limit is not None})
    public_url = public_url and application.checked_url(public_url)
    origins = tuple(map(application.checked_origin, origins))
    if address and public_url:
        raise click.UsageError("Give --address or --public-url, since each says what goes in links.")
    chosen, *others = links.choices(host, address)
    running.make_room_for_streams()
    with running.listen(host, port) as listening, roundlog.open(where) as log:
        url = public_url or links.table_url(chosen.ip, listening.getsockname()[1])
        local = links.is_local(url)
        server = running.Server(
            app(log, limits=most, public_url=None if local else url, allow_origins=origins, workers=None)
        )
        named = click.get_current_context().get_parameter_source("campaign") != ParameterSource.DEFAULT
        has_table = named or has_begun(log, campaign) or not hosting.is_hosted(log)
        first = _first_seat(log, campaign) if has_table else None
        link = links.join_link(url, first.token) if first else None
        # uvicorn shuts down on either signal and then raises it again. This way the log is closed after both.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if as_json:
                addresses = [each._asdict() for each in (chosen, *others)]
                print_json({"url": url, "link": link, "token": first and first.token, "addresses": addresses})
            else:
                _greet(
                    log, url, link, campaign if has_table else None, [] if public_url else others, local=local
                )
            sys.stdout.flush()
            if opens:
                # A browser keeps a seat for each address, and this one stays the same from night to night.
                here = links.table_url("127.0.0.1", listening.getsockname()[1]) if host == "0.0.0.0" else url
                _open_in_browser(links.join_link(here, first.token) if first else here)
            show_diagnostics(logging.WARNING if quiet else logging.INFO, as_json=as_json)
            server.run([listening])


def _open_in_browser(url: str) -> None:
    import webbrowser

    Thread(target=webbrowser.open, args=[url], daemon=True).start()  # it may wait for the browser to close


def _first_seat(log: roundlog.Log, campaign: str) -> seats.Issued | None:
    """A GM's seat, for a campaign that has none."""
    if any(booking.role == "gm" for booking in seats.list(log, campaign)):
        return None
    try:
        return seats.add(log, FIRST_SEAT, "gm", campaign=campaign)
    except roundlog.Refusal as refusal:
        if refusal.code != "seat_taken":  # by another server, starting at the same moment
            raise
        return None


def _greet(
    log: roundlog.Log,
    url: str,
    link: str | None,
    campaign: str | None,
    others: Sequence[tuple[str, str]],
    *,
    local: bool,
) -> None:
    heading(f"roundlog is serving at {url}")
    if link:
        say("Open the GM's link, and keep it: it is shown only this once.")
        echo(f"\n  {plain(link)}\n")
    elif campaign is None:
        say("Each campaign's own links work. For a table of your own, add --campaign main")
    else:
        gm = next((b.name for b in seats.list(log, campaign) if b.role == "gm"), FIRST_SEAT)
        which = [] if campaign == "main" else ["--campaign", campaign]
        say("The GM's link still works. If it is lost, get a new token with:")
        echo(f"\n  {plain(shell_line(['roundlog', 'seat', 'renew', gm, *which]))}\n")
    if local:
        say("Only this machine can reach it. To let phones in, add --host 0.0.0.0")
    elif url.startswith("http:"):
        say("Others on this network can reach it, unencrypted. Beyond one that you trust, use a TLS proxy.")
    if others:
        say("If phones cannot reach it, start it again with another of this machine's addresses:")
        for ip, adapter in others:
            echo(f"  --address {ip:15}  {plain(adapter)}")
    say("Stop it with Ctrl-C.")
