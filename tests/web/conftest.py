import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from live_server import PATIENCE, serving

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first is much the lightest
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A name that is not this machine's makes a page no secure context, as it is on a phone.
LAN = ["--no-proxy-server", "--host-resolver-rules=MAP table.test 127.0.0.1"]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1280, "height": 800}}
# The table ignores taps for a moment after each command, which only a test of double taps need wait out.
HASTE = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".settling .table button { pointer-events: auto !important }");
    document.adoptedStyleSheets = [sheet];
}"""


# Not for the session: Playwright keeps an event loop running, which would upset other tests' own.
@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if chromium is None:
        pytest.fail(
            'These tests need `chromium` on PATH. Install it, or leave them out with -m "not browser".',
            pytrace=False,
        )
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + LAN)


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address in a browser context of its own. A script error or a CSP violation fails the test."""
    contexts, faults = [], []

    def note(message):
        # A refusal or a lost connection is logged by the browser, and is the page's to handle.
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def visit(url, *, phone=False, **options):
        contexts.append(browser.new_context(**(PHONE if phone else DESK), **options))
        page = contexts[-1].new_page()
        page.add_init_script(HASTE)
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", note)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def sit(server, visit):
    """Opens a new seat's link: a GM's at a desk, and anyone else's on a phone."""

    def sit(name, role="player", *plays, at=""):
        return visit(f"{server.url}/#token={server.token(name, role, *plays)}{at}", phone=role != "gm")

    return sit
