"""Real Chromium, and the tool that `cargo test` has built."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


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
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def device():
    return {}


@pytest.fixture
def page(browser, device):
    """A page that must raise no error, and ask nothing of the outside."""
    page, faults = browser.new_page(**device), []
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


class Servers:
    """Starts `play` with these arguments, and gives its address."""

    def __init__(self, tool):
        self.tool, self.running = tool, []

    def __call__(self, *arguments, example=None):
        program = self.tool.parent / "examples" / example if example else self.tool
        command = [program, "play", *arguments, "--time", "50ms"]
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
