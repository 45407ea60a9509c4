"""`make pictures`: remakes the manual's pictures, by playing the evening of docs/gm-guide.md in Chromium."""

import io
import math
import re
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from roundlog import Fight, odds

from at_table import aim, button, closed, open_blow, pane, press
from live_server import PATIENCE, eventually, serving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LAPTOP = {"viewport": {"width": 1280, "height": 760}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
ADDRESS = "http://laptop.example:8000"  # only printed in the player's link
SEED = 1
# A player's page cuts the dice with random words, which would give another fight each time.
NO_CHANCE = "{ let calls = 0; crypto.getRandomValues = (bytes) => bytes.fill(++calls); }"
ANA = {
    "Name": "Ana",
    "Class": "paladin",
    "Level": "5",
    "Subclass": "devotion",
    "STR": "16",
    "CON": "14",
    "CHA": "14",
    "Armour": "chain mail, shield,",
    "Weapons": "longsword, javelin,",
}
FOES = {"Fen Drake": 1, "Marsh Wolf": 4, "Goblin": 5}


def visit(browser: Browser, url: str, device: dict) -> Page:
    page = browser.new_page(**device, reduced_motion="reduce")
    page.set_default_timeout(1000 * PATIENCE)
    page.add_init_script(NO_CHANCE)
    page.goto(url)
    return page


def photograph(page: Page, name: str, part: Locator | None = None) -> None:
    page.mouse.move(0, 0)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    picture = Image.open(io.BytesIO((part or page).screenshot(animations="disabled"))).convert("RGB")
    # A palette makes the file a third of the size.
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)
    print(f"Made {name}.png.")


def follow(page: Page, name: str) -> None:
    page.get_by_role("link", name=name, exact=True).click()


def add_ready_made(page: Page) -> None:
    follow(page, "Ready-made")
    page.get_by_role("button", name="Add these").click()
    expect(page.get_by_role("button", name="Add these")).to_have_count(0)


def make_the_party(gm: Page) -> None:
    press(gm, "Choose Fifth edition", "2014 rules")
    for label, value in ANA.items():
        gm.get_by_label(label, exact=True).fill(value)
    expect(gm.get_by_label("AC", exact=True)).to_have_attribute("placeholder", "18")
    expect(gm.get_by_role("article")).to_contain_text(re.compile("javelin", re.IGNORECASE))
    photograph(gm, "hero")
    press(gm, "Add Ana")
    expect(gm.locator(".told")).to_contain_text("Ana joins the party")
    add_ready_made(gm)


def invite_a_player(gm: Page) -> str:
    """The part of their link that holds the token."""
    follow(gm, "Seats")
    gm.get_by_label("Their name").fill("Pat")
    gm.get_by_label("Yara", exact=True).check()
    press(gm, "Make a link")
    link = gm.get_by_role("textbox", name="Link").input_value()
    photograph(gm, "seat", gm.get_by_role("dialog"))
    gm.keyboard.press("Escape")
    return link.partition("#")[2]


def start_the_fight(gm: Page) -> None:
    follow(gm, "Bestiary")
    follow(gm, "Import or type your own")
    add_ready_made(gm)
    follow(gm, "Fights")
    follow(gm, "Next fight")
    gm.get_by_label("Title").fill("The drake at the ford")
    for name, count in FOES.items():
        press(gm, *[f"Add {name}"] * count)
    expect(gm.get_by_label("Chances")).to_contain_text("that the heroes win")
    photograph(gm, "next-fight")
    gm.route("**/v1/fights", lambda route: route.continue_(url=f"{route.request.url}?seed={SEED}"), times=1)
    press(gm, "Start the fight")
    expect(pane(gm, "Order")).to_be_visible()


def play_until(fight: Fight, fighter: str, round: int) -> None:
    while (status := fight.status()).turn != fighter or status.round < round:
        fight.do(fight.suggest())


def near_miss(fight: Fight) -> str:
    """The id of a hero's latest blow that a forgotten +2 would turn into a hit."""
    heroes = {each.id for each in fight.status().fighters if each.side == "party"}
    for blow in reversed(fight.story().blows):
        rolled = re.search(r"(\d+) against AC (\d+)", blow.detail)
        if blow.actor in heroes and rolled and int(rolled[2]) - int(rolled[1]) in (1, 2):
            return blow.id
    raise SystemExit("No hero has missed narrowly. Choose another SEED.")


def play(gm: Page, fight: Fight) -> None:
    play_until(fight, "fen-drake", round=2)
    expect(pane(gm, "Turn").get_by_role("heading", name="Fen Drake")).to_be_visible()
    expect(gm.get_by_role("banner")).to_contain_text("Round 2")
    aim(gm, "Brenna")
    photograph(gm, "laptop")

    open_blow(gm, near_miss(fight))
    press(gm, "+2")
    expect(pane(gm, "Preview")).to_contain_text("The miss becomes a hit")
    photograph(gm, "ruling")
    press(gm, "Add +2")
    closed(gm)


def look_back(gm: Page) -> None:
    follow(gm, "Review the fight")
    gm.locator("[type=range]").fill("25")
    gm.get_by_role("tab", name="Key moments").click()
    expect(gm.get_by_text("Bands: the doubt")).to_be_visible()
    photograph(gm, "replay")


def main() -> None:
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    odds.REPLAY_SECONDS = math.inf  # or a slow machine would picture a chart that stopped short
    expect.set_options(timeout=1000 * PATIENCE)
    with serving(public_url=ADDRESS) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        gm = visit(browser, f"{server.url}/#token={server.token('The GM', 'gm')}", LAPTOP)
        make_the_party(gm)
        invitation = invite_a_player(gm)
        start_the_fight(gm)
        fight = server.log.fight()
        play(gm, fight)

        play_until(fight, "yara", round=2)
        entry = fight.status().entry
        phone = visit(browser, f"{server.url}/#{invitation}", PHONE)
        expect(button(phone, "End turn")).to_be_visible()
        eventually(lambda: fight.status().entry > entry)  # the page cuts the dice
        photograph(phone, "phone")
        phone.close()

        fight.play_out()
        look_back(gm)


if __name__ == "__main__":
    main()
