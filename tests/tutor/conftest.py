"""A participant who works through a page in real Chromium, by what the page shows."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
SEEDED_CHANCE = """{
    let state = (%d * 1234567891) %% 2147483647;
    const step = () => (state = (state * 48271) %% 2147483647);
    Math.random = () => ((step() ^ (step() >> 7)) >>> 0) / 2 ** 31;
}"""
FITS_THE_SCREEN = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"
LAST_OPEN_NODE = """document.querySelector("#confirm[aria-disabled]") &&
    [...document.querySelectorAll(".cell:not([aria-disabled])")].at(-1).id"""


class Participant:
    def __init__(self, browser, address, device=None):
        self.context = browser.new_context(**(device or {}))
        self.context.set_default_timeout(10_000)
        self.context.add_init_script(SEEDED_CHANCE % len(browser.contexts))
        self.tab = self.frame = self.context.new_page()
        self.problems, self.downloads = [], []
        self.tab.on("pageerror", lambda error: self.problems.append(str(error)))
        self.tab.on("dialog", lambda dialog: self.problems.append(dialog.message))
        self.tab.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        self.tab.on("request", self._check_request)
        self.tab.on("download", lambda download: self.downloads.append(download))
        self.tab.clock.install(time=0)
        self.tab.clock.pause_at(1)
        self.tab.goto(address)
        self.press = self.tap if device else self.click

    def _check_request(self, request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            self.problems.append(request.url)

    @property
    def screen(self):
        return self.frame.evaluate("script()[session.step]")

    def click(self, selector):
        self.frame.evaluate("s => document.querySelector(s).click()", selector)

    def tap(self, selector):
        self.tab.touchscreen.tap(1, 1)  # or two quick taps on one spot would be a double tap
        self.frame.tap(selector)

    def key(self, selector):
        """Reach an element with the Tab key alone, and press it."""
        for _ in range(200):
            if self.frame.evaluate("s => document.activeElement.matches(s)", selector):
                return self.tab.keyboard.press("Space")
            self.tab.keyboard.press("Tab")
        raise AssertionError(f"The keyboard cannot reach {selector}")

    def until(self, **wanted):
        """Go on to the first screen with these properties."""
        while not wanted.items() <= (screen := self.screen).items():
            assert self.frame.evaluate(FITS_THE_SCREEN)
            getattr(self, f"do_{screen['kind']}")(screen)
        return self

    def finish(self, folder):
        self.until(kind="end")
        download = self.downloads[0] if self.downloads else self.tab.wait_for_event("download")
        download.save_as(folder / download.suggested_filename)
        assert not self.problems
        return folder / download.suggested_filename

    def do_text(self, _):
        self.press("#next")

    do_advice = do_text

    def do_yesOrNo(self, _):
        self.press("#yes")

    def do_quiz(self, screen, wrongly=False):
        for number, question in enumerate(screen["questions"]):
            answer = (question["answer"] + wrongly) % len(question["options"])
            option = f"fieldset:nth-of-type({number + 1}) label:nth-of-type({answer + 1}) input"
            if self.press == self.key:
                self.key(f"fieldset:nth-of-type({number + 1}) input")
                for _ in range(answer):
                    self.tab.keyboard.press("ArrowDown")
            else:
                self.press(option)
        self.press("#next")

    def do_trial(self, screen):
        self.press("#cell-0")
        self.press(f"#cell-{1 + screen['number'] % 3}")
        self.press("#choose")
        if self.frame.locator(".gambles").count():
            self.press(f"#gamble-{screen['number'] % 3}")
        while onward := self.frame.evaluate(LAST_OPEN_NODE):
            self.press(f"#{onward}")
        self.press("#confirm")
        self.press("#next")

    def do_demonstration(self, _):
        self.tab.clock.run_for(60_000)
        self.press("#next")

    def do_day(self, screen):
        self.press(f"#stock-{screen['number'] % 2}")
        self.press("#next")

    def do_form(self, screen):
        shift = 2 * screen["stock"] + (screen["column"] == "report")
        for number, count in {3: 10 - shift, 5: 30, 8: 10 + shift}.items():
            self.frame.fill(f"#bin-{number}", str(count))
        self.press("#next")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a page as a new participant."""

    def open_page(path, condition=None, phone=False):
        query = f"?condition={condition}" if condition else ""
        return Participant(browser, path.as_uri() + query, PHONE if phone else None)

    yield open_page
    for context in browser.contexts:
        context.close()
