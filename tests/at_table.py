"""Finding and pressing the parts of the web table."""

from playwright.sync_api import expect


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def answered(within):
    """The page takes no second command until the server has answered the first."""
    page = getattr(within, "page", within)
    expect(page.locator(".table kept-element[aria-busy]")).to_have_count(0)


def press(within, *names):
    for name in names:
        answered(within)
        button(within, name).click()


def pane(page, name):
    return page.get_by_role("region", name=name, exact=True)


def tab(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()


def move(page, name):
    """Open one of the moves that are printed in full."""
    page.locator("button.move:visible", has=page.get_by_text(name, exact=True)).click()


def aim(page, *names):
    for name in names:
        page.locator(".targets:visible").get_by_label(name, exact=True).click()


def hit_points(page, id):
    return page.locator(f'[data-fighter="{id}"] .points')


def blow(page, id):
    return page.locator(f'.blows [data-blow="{id}"]')


def open_blow(page, id):
    blow(page, id).get_by_role("button").first.click()


def closed(page):
    """A panel closes once the page shows what came of its command."""
    expect(page.locator(".panel")).to_have_count(0)


def in_sight(locator):
    """How many of these are wholly in the window, and not clipped or covered."""
    return locator.evaluate_all(
        """all => all.filter(each => {
            const { left, right, top, bottom } = each.getBoundingClientRect();
            const shows = (y) => each.contains(document.elementFromPoint((left + right) / 2, y));
            return left >= 0 && right <= innerWidth && shows(top + 2) && shows(bottom - 2);
        }).length"""
    )
