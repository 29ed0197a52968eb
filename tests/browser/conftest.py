"""A real browser, and the tool that `cargo test` has built."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
# This channel drives Firefox as Mozilla ships it, over WebDriver BiDi.
OPTIONS = {"chromium": {"args": QUIET}, "firefox": {"channel": "moz-firefox"}}


@pytest.fixture(scope="session")
def tool():
    target = os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")
    path = Path(target, "debug", "tilewright")
    if not path.exists():
        pytest.skip("the tool has not been built")
    return path


@pytest.fixture(scope="session")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    name = os.environ.get("TILEWRIGHT_BROWSER", "chromium")
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if path is None:
        pytest.skip(f"there is no {name} on PATH")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield getattr(playwright, name).launch(executable_path=path, **OPTIONS[name])


@pytest.fixture
def device():
    return {}


@pytest.fixture
def page(browser, device):
    """A page whose tabs must raise no error, and ask nothing of the outside."""
    context, faults = browser.new_context(**device), []
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    yield context.new_page()
    context.close()
    assert faults == []


class Servers:
    """Starts `play` with these arguments, and gives its address. A `port` of None is the usual."""

    def __init__(self, tool):
        self.tool, self.running = tool, []

    def __call__(self, *arguments, example=None, port=0):
        program = self.tool.parent / "examples" / example if example else self.tool
        command = [program, "play", *arguments, "--time", "50ms"]
        command += [] if port is None else ["--port", str(port)]
        self.running.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return self.running[-1].stdout.readline().strip()

    def stop(self):
        while self.running:
            server = self.running.pop()
            server.kill()
            server.communicate()


@pytest.fixture
def serve(tool):
    servers = Servers(tool)
    yield servers
    servers.stop()
