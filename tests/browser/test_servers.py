"""Live cells work behind servers that know nothing of our files, and only their pages load them."""

import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import unavailable
from tests.browser.live import cells, require_python, run

# The types are the system's own, and at /old/ they lack WebAssembly's.
NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http {
    include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .;
    server {
        listen 127.0.0.1:PORT; root "SITE";
        location /old/ {
            alias "SITE/"; types { text/html html; text/css css; text/javascript js; }
        }
    }
}"""


@pytest.fixture(scope="module")
def nginx(site, tmp_path_factory):
    require_python(site)
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        unavailable("nginx was not found.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    folder = tmp_path_factory.mktemp("nginx")
    (folder / "conf").write_text(NGINX.replace("PORT", str(address[1])).replace("SITE", str(site)))
    with subprocess.Popen([program, "-p", folder, "-c", "conf", "-e", "stderr"]) as server:
        while not (folder / "nginx.pid").exists():  # which it writes once it is listening
            assert server.poll() is None
            time.sleep(0.02)
        yield f"http://127.0.0.1:{address[1]}/"
        server.terminate()


@pytest.mark.thorough
@pytest.mark.parametrize("place", ["", "old/"])
def test_a_cell_runs_behind_nginx(browser, nginx, place):
    with browser.new_page() as tab:
        tab.goto(f"{nginx}{place}book/foundations/crp.html")
        expect(run(cells(tab).first, "import numpy\nint(numpy.arange(4).sum())")).to_have_text("6")


def test_a_page_without_live_cells_loads_no_editor_and_the_licences_are_there(visit):
    tab = visit("book/reference/bibliography.html")
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert loaded and not [name for name in loaded if "_live/" in name]
    for licence in ("Mozilla Public License", "Python Software Foundation", "Apache License"):
        address = tab.get_by_role("link", name=licence).evaluate("(link) => link.href")
        assert licence.lower() in tab.request.get(address).text().lower()
