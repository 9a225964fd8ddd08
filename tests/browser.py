"""Granule's page as a user meets it: a real process and a real Chromium."""

import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.parts import program

APP = Path(__file__).parent.parent / "app.py"
PATIENCE = 120_000

DIVIDE = """def divide(a, b):
    return a / b

print(divide(10, 0))
"""
TRACEBACK = """Traceback (most recent call last):
  File "calc.py", line 4, in <module>
    print(divide(10, 0))
  File "calc.py", line 2, in divide
    return a / b
ZeroDivisionError: division by zero
"""


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as it:
        yield it


@contextmanager
def process(*arguments):
    """Run a Python script that prints its address; gives the process and that address."""
    child = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    try:
        found = next(filter(None, (re.search(r"http://\S+", line) for line in child.stdout)))
        yield child, found[0]
    finally:
        with suppress(psutil.NoSuchProcess):
            child.terminate()
        child.communicate(timeout=60)


def granule(data_dir, *flags):
    return process(APP, "--no-browser", "--data-dir", data_dir, *flags)


class Tab:
    """One page. `faults` gathers script errors and blocked loads, `requests` every address."""

    def __init__(self, context, url, password=""):
        self.page = page = context.new_page()
        self.faults, self.requests = [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda it: "Security Policy" in it.text and self.faults.append(it.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        if password:
            page.fill("[name=password]", password)
            page.keyboard.press("Enter")
        self.box = page.locator("#text")
        self.sent = page.locator(".sent")
        self.answers = page.locator(".answer")
        self.answer = self.answers.last
        self.steps = page.locator(".thought-group > .title")
        self.toast = page.locator("#toast")
        page.wait_for_selector("#shell:has(#text):has(.welcome, .sent)")

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def ask(self, text):
        """Send, and return the answer once it is finished."""
        with self.answering():
            self.send(text)
        return self.answer

    @contextmanager
    def answering(self):
        """The block starts a turn; leaving it waits for that turn's end."""
        last = "Number([...document.querySelectorAll('[data-outcome]')].at(-1)?.dataset.turn ?? 0)"
        before = self.page.evaluate(last)
        yield
        self.page.wait_for_function(f"{last} > {before}")

    @property
    def outcome(self):
        return self.page.locator("[data-outcome]").last.get_attribute("data-outcome")

    def press(self, label, within=None):
        (within or self.page).get_by_role("button", name=label, exact=True).last.click()

    def new_chat(self):
        self.press("New chat")
        self.page.wait_for_selector(".welcome")

    def download(self, label):
        with self.page.expect_download() as started:
            self.press(label)
        return started.value.suggested_filename, started.value.path().read_bytes()

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.box.press("ControlOrMeta+v")

    def drop(self, name, content):
        script = """([name, bytes]) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], name));
            return data;
        }"""
        data = self.page.evaluate_handle(script, [name, list(content)])
        self.page.dispatch_event("#chat", "drop", {"dataTransfer": data})
        expect(self.page.locator("#attached")).to_contain_text(name)


def follow(client, tab, chat="", serial=1):
    """Without a browser: all that the server streams to draw `chat`, until it is answered."""
    view = {"serial": serial, "chat": chat}
    call = {"fn_index": 1, "data": [], "session_hash": tab, "event_data": {"view": view}}
    client.post("/gradio_api/queue/join", json=call).raise_for_status()
    return client.get("/gradio_api/queue/data", params={"session_hash": tab}).text


def visit(browser, url, password="", **options):
    """A tab in a browser profile of its own."""
    defaults = {
        "viewport": {"width": 1366, "height": 768},
        "locale": "en-US",
        "permissions": ["clipboard-read", "clipboard-write"],
    }
    return Tab(browser.new_context(**defaults | options), url, password)
