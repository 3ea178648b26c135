"""A participant who works through a page in real Chromium, by what the page shows."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
KEY_TOWARD = """selector => {
    const [from, to] = [document.activeElement, document.querySelector(selector)];
    if (!from.closest("#board") || !to.closest("#board")) return "Tab";
    const keys = from.closest(".downward") ? ["Up", "Down"] : ["Left", "Right"];
    return "Arrow" + keys[Number(Boolean(from.compareDocumentPosition(to) & 4))];
}"""


class Participant:
    def __init__(self, browser, address, device=None, allowed=()):
        self.allowed = ("file:", "data:", "blob:", *allowed)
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
        if not request.url.startswith(self.allowed):
            self.problems.append(request.url)

    @property
    def screen(self):
        return self.frame.evaluate("currentScreen()")

    def click(self, selector):
        self.frame.evaluate("s => document.querySelector(s).click()", selector)

    def tap(self, selector):
        self.tab.touchscreen.tap(1, 1)  # or two quick taps on one spot would be a double tap
        self.frame.tap(selector)

    def key(self, selector):
        """Reach an element with Tab and, on the board, an arrow key. Then press it."""
        for _ in range(60):
            if self.frame.evaluate("s => document.activeElement.matches(s)", selector):
                return self.tab.keyboard.press("Space")
            self.tab.keyboard.press(self.frame.evaluate(KEY_TOWARD, selector))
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

    do_advice = do_rules = do_text

    def do_consent(self, _):
        self.press("#agree")

    def do_assigning(self, _):
        self.frame.wait_for_selector("#next")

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
        cells = self.frame.evaluate("range(study.cells.length).filter(c => task.cost(c) !== null)")
        self.press(f"#cell-{cells[0]}")
        self.press(f"#cell-{cells[1 + screen['number'] % 3]}")
        self.press("#choose")
        if self.frame.locator("#board table").count():
            self.press(f":is(#gamble-{screen['number'] % 3}, #option-{screen['number'] % 2})")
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


class StandIn(ThreadingHTTPServer):
    """DataPipe as its source behaves, on the loopback address. It also hosts `page`.

    Each call takes one of `mishaps[call]`: a refusal's code, "hang", "lost reply", "slow reply"
    or "hotspot".
    """

    EXPERIMENT = "aB3dE5gH7jK9"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Relay)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.site = f"http://localhost:{self.server_port}"  # another origin, as a real host is
        self.page, self.files, self.calls = "", {}, []
        self.conditions, self.turn = 1, 0
        self.mishaps = {"data": [], "condition": []}
        self.closing = threading.Event()

    def data(self, body):
        if not (body.get("filename") and body.get("data")):
            return 400, {"error": "MISSING_PARAMETER"}
        if "trial_type" not in body["data"].split("\n")[0].split(","):
            return 400, {"error": "INVALID_DATA"}
        if body["filename"] in self.files:
            return 400, {"error": "OSF_FILE_EXISTS"}
        self.files[body["filename"]] = body["data"]
        return 201, {"message": "Success"}

    def condition(self, _):
        condition, self.turn = self.turn, (self.turn + 1) % self.conditions
        return 200, {"message": "Success", "condition": condition}


class Relay(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, text, kind="text/html"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "Content-Type")
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply(200, self.server.page if self.path.startswith("/page") else "<p id=back>Back")

    def do_OPTIONS(self):
        self.reply(204, "")

    def do_POST(self):
        server, call = self.server, self.path.split("/")[2]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mishap = server.mishaps[call].pop(0) if server.mishaps[call] else ""
        if body["experimentID"] != server.EXPERIMENT:
            mishap = "EXPERIMENT_NOT_FOUND"
        status, answer = 400, {"error": mishap, "message": "Refused"}
        if mishap in ("", "lost reply", "slow reply"):
            status, answer = getattr(server, call)(body)
        server.calls.append(call)
        if mishap in ("hang", "slow reply"):
            server.closing.wait()
        elif mishap == "hotspot":
            self.reply(200, "<p>Please log in")
        elif mishap != "lost reply":
            self.reply(status, json.dumps(answer), "application/json")


@pytest.fixture
def datapipe():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def recruit(browser, datapipe):
    """Open the hosted page as a new participant."""
    hosts = datapipe.site, datapipe.address
    yield lambda query, device=None: Participant(
        browser, f"{datapipe.site}/page.html{query}", device, hosts
    )
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="module")
def browser():
    # The first is the same engine without a browser's windows, and so is quicker.
    programs = map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome"))
    chromium = next(filter(None, programs), None)
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open a page as a new participant."""

    def open_page(path, condition=None, phone=False):
        query = f"?condition={condition}" if condition else ""
        return Participant(browser, path.as_uri() + query, PHONE if phone else None)

    yield open_page
    for context in browser.contexts:
        context.close()
