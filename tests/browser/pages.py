"""The screens as an operator meets them: by the words on their buttons and fields."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.builders import PASSWORD

PATIENCE_MS = 60_000
LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}

_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    reportError(new Error(`${event.violatedDirective} blocked ${event.blockedURI}`)))"""
# Only a strip, a row of tabs and a table are meant to scroll sideways.
_STICKING_OUT = """() => [...document.querySelectorAll(":is(.bar, .side, .main) *")]
    .filter((each) => !each.parentElement.closest(".side-list, .tabs, .scrolls"))
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map((each) => each.outerHTML.slice(0, 80))"""
_PAGE_SCROLLS = """() => [document.documentElement, document.querySelector(".main")].some(
    (each) => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)"""


class Window:
    """A browser that notes whatever goes wrong in any of its tabs."""

    def __init__(self, browser):
        self._browser = browser
        self._mishaps = []

    @contextmanager
    def opened(self, link):
        """A tab with cookies of its own."""
        permissions = ["clipboard-read", "clipboard-write"]
        with self._browser.new_context(viewport=LAPTOP, permissions=permissions) as context:
            context.set_default_timeout(PATIENCE_MS)
            context.add_init_script(_REPORT_VIOLATIONS)
            page = context.new_page()
            page.on("pageerror", lambda error: self._mishaps.append(error.message))
            page.on("request", lambda request: self._check_origin(request.url, link))
            page.goto(link)
            yield Tab(page)

    @contextmanager
    def logged_in(self, link, name):
        with self.opened(link) as tab:
            tab.log_in(name)
            yield tab

    def take_mishaps(self):
        taken, self._mishaps = self._mishaps, []
        return taken

    def _check_origin(self, url, link):
        if urlsplit(url).netloc not in ("", urlsplit(link).netloc):
            self._mishaps.append(f"requested {url}")


class Part:
    """The buttons and fields within one element."""

    def __init__(self, page, root):
        self.page, self.root = page, root

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def field(self, name):
        return self.root.locator(f'[name="{name}"], [name^="{name}:"]')

    def error(self, name):
        control = self.page.locator(f'[name="{name}"], [name^="{name}:"]')
        return self.root.locator(".field", has=control).locator(".error")

    def fill(self, values):
        for name, value in values.items():
            field = self.field(name)
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("(control) => control.matches('select')"):
                field.select_option(label=value)
            else:
                field.fill(str(value))
        return self

    def press(self, label):
        with self.answered():
            self.button(label).click()

    @contextmanager
    def answered(self):
        """Waits, after the block, for the server's answer to the command that it sent."""
        notices = self.page.locator("[data-turn]")
        before = notices.get_attribute("data-turn")
        yield
        expect(notices).not_to_have_attribute("data-turn", before)


class Tab(Part):
    def __init__(self, page):
        super().__init__(page, page.locator("main"))
        self.side = Part(page, page.locator(".side"))
        self.notice = page.locator(".notice")
        self.name = page.locator(".card-head .name")
        self.badges = page.locator(".card-head .badges")
        self.message = page.locator(".letter > .message")

    def log_in(self, name):
        self.fill({"name": name, "password": PASSWORD}).button("Log in").click()
        expect(self.page.locator(".bar .who")).to_contain_text(name)

    def go_to(self, app):
        self.page.locator(".bar").get_by_role("link", name=app).click()
        expect(self.page.locator(".bar [aria-current=page]")).to_have_text(app)

    def form(self, name, having=""):
        return Part(self.page, self.root.locator(f"form[data-form={name}]", has_text=having))

    def part(self, selector, having=""):
        return Part(self.page, self.root.locator(selector, has_text=having))

    def pick(self, identity):
        """A card of the queue, or a customer of the list."""
        with self.answered():
            self.side.root.locator(f'[data-id="{identity}"]').click()
        expect(self.root.locator(f'[data-id="{identity}"]').first).to_be_attached()

    def open_card(self, identity):
        """One that may have joined the queue since the page was loaded."""
        self.side.press("Find due plans")
        self.pick(identity)

    def press_under_more(self, label):
        self.root.locator(".actions summary").click()
        self.press(label)

    def shows(self, *texts):
        for text in texts:
            expect(self.root).to_contain_text(text)

    def says(self, text):
        expect(self.notice).to_contain_text(text)

    def scrolls(self):
        return self.page.evaluate(_PAGE_SCROLLS)

    def sticking_out(self):
        return self.page.evaluate(_STICKING_OUT)

    @contextmanager
    def on_a_phone(self):
        self.page.set_viewport_size(PHONE)
        try:
            yield
        finally:
            self.page.set_viewport_size(LAPTOP)
