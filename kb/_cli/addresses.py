"""Telling the user, and the players, where the site is."""

import io
import sys
from contextlib import suppress

import click
import segno

from kb._cli.terminal import say
from kb._server.network import is_loopback, own_url, player_urls


def announce(address: str, port: int, sign_in_link: str) -> None:
    say(f"Serving the rules at {own_url(address, port)} (Ctrl-C stops it)")
    if not is_loopback(address):
        _invite_players(address, port)
    say("To add books and make changes, sign in with this link. Keep it from the players:")
    say(f"  {sign_in_link}")


def _invite_players(address: str, port: int) -> None:
    urls = player_urls(address, port)
    if not urls:
        say("This computer seems to be on no network. Join the players' and start again.")
        return
    say(f"Players on your network can open {urls[0]}", bold=True)
    _show_qr_code(urls[0])
    if urls[1:]:
        say(f"If that does not open, try {' or '.join(urls[1:])}")
    say("Players need no login: anyone on this network can read what is served to them.")


def _show_qr_code(url: str) -> None:
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, border=4, compact=True)
    # A terminal without block characters still has the address.
    with suppress(UnicodeEncodeError):
        drawn.getvalue().encode(sys.stdout.encoding or "ascii")
        for line in drawn.getvalue().splitlines():
            # The blocks are the code's light parts, so a light theme would show it inverted.
            click.secho(line, fg="bright_white", bg="black")
