"""Headless Chromium, and the built site on a loopback port. No other address can be reached."""

import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import matplotlib
import pytest
from axe_playwright_python.base import AXE_FILE_PATH
from playwright.sync_api import expect, sync_playwright

from book._tools.handouts import pdf
from book._tools.project import BuildError
from tests.browser.firefox import launch

SITE = Path(os.environ.get("CTSL_SITE") or Path(__file__).parents[2] / "_build/html").resolve()
HANDOUTS = ("-worksheet", "-key")  # files to print, without the site's theme or scripts
FILES = [file for file in SITE.glob("book/**/*.html") if not file.stem.endswith(HANDOUTS)]
PAGES = sorted(file.relative_to(SITE).as_posix() for file in FILES)
# Between them they have each kind of content: widgets, live cells, equations, claims and the API.
SAMPLE = [
    f"book/{name}.html"
    for name in (
        *("index", "foundations/clustering", "paper/meta"),
        *("evidence/sim1", "course/class2", "reference/api"),
    )
]
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 850}},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True},
}
FORGET = """for (const store of [sessionStorage, localStorage])
    for (const key of Object.keys(store)) if (key.startsWith("ctsl:")) store.removeItem(key)"""
FONTS = """<fontconfig><dir>{fonts}</dir><cachedir>{cache}</cachedir>
<alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
<alias><family>serif</family><prefer><family>DejaVu Serif</family></prefer></alias>
<match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
</fontconfig>"""

expect.set_options(timeout=30_000)  # other tests may be using the cores


def pytest_generate_tests(metafunc):
    if "address" in metafunc.fixturenames:
        slow = pytest.mark.thorough
        pages = [pytest.param(page, marks=[] if page in SAMPLE else slow) for page in PAGES]
        metafunc.parametrize("address", pages or ["no site"], scope="module")


def unavailable(reason):
    if os.environ.get("CTSL_REQUIRE_BROWSER") == "1":
        pytest.fail(f"The browser tests are required, but {reason}", pytrace=False)
    pytest.skip(f"Browser tests not run: {reason}")


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def translate_path(self, path):  # as a file, axe is compiled once for all pages
        return str(AXE_FILE_PATH) if path == "/axe.js" else super().translate_path(path)

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()


@pytest.fixture(scope="session")
def site():
    if not PAGES:
        unavailable(f"there is no site in {SITE}. Run `make book` first.")
    if any("<b>Not run yet.</b>" in (SITE / page).read_text("utf-8") for page in PAGES):
        unavailable("some chapters of the site have not been executed. Run `make book` first.")
    if any(SITE.glob("_sources/*.whl")):
        unavailable("the site is a class's copy. Run `make book SOLUTIONS=yes` first.")
    return SITE


@pytest.fixture(scope="session", autouse=True)
def fonts(tmp_path_factory):
    """Give the browsers only the fonts that come with Matplotlib, whatever is installed."""
    folder = tmp_path_factory.mktemp("fonts")
    (folder / "fonts.conf").write_text(
        FONTS.format(fonts=Path(matplotlib.get_data_path(), "fonts/ttf"), cache=folder)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))
        yield


@pytest.fixture(scope="session")
def origin(site):
    handler = functools.partial(Handler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def program(site):
    try:
        return pdf.chromium()
    except BuildError:
        unavailable("Chromium was not found. Install it, or name it in CTSL_BROWSER.")


@pytest.fixture(scope="module")  # not longer: its event loop would get in other tests' way
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def firefox(origin, tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        unavailable("Firefox was not found.")
    with launch(program, tmp_path_factory.mktemp("firefox"), origin) as tab:
        yield tab
    assert tab.faults == []


@pytest.fixture(scope="module")
def tabs(browser, origin):
    """The tab for some options. Its ``faults`` are script errors, outside requests and 404s."""

    @functools.cache  # a new tab would compile the theme's scripts again
    def get(screen="desktop", **options):
        tab = browser.new_page(
            base_url=origin, reduced_motion="reduce", **SCREENS[screen], **options
        )
        tab.faults = []
        note = tab.faults.append
        tab.on("pageerror", lambda error: note(f"error: {error}"))
        tab.on("request", lambda r: r.url.startswith(origin) or note(f"outside: {r.url}"))
        tab.on("response", lambda r: r.status < 400 or note(f"missing: {r.url}"))
        return tab

    return get


@pytest.fixture
def visit(tabs):
    """Load a page afresh. The test fails if anything in it goes wrong."""
    used = []

    def go(page, *screen, **options):
        used.append(tab := tabs(*screen, **options))
        if tab.url.startswith("http"):
            tab.evaluate(FORGET)
            tab.goto("about:blank")  # or a new fragment of the same page would not load it
        tab.faults.clear()
        tab.goto(page)
        return tab

    yield go
    assert [fault for tab in used for fault in tab.faults] == []


@pytest.fixture(scope="session")
def violations():
    """A function that lists axe-core's serious findings in our content, under all or some rules."""
    audit = Path(__file__).with_name("audit.js").read_text("utf-8")

    def find(tab, *only):
        return tab.evaluate(audit, only)

    return find
