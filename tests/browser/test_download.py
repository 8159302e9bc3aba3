"""The button that downloads a notebook saves one, whether the site is served or on a disk."""

import pytest


@pytest.mark.parametrize("served", [True, False])
def test_download_notebook_saves_the_notebook(browser, origin, site, served):
    page = "book/foundations/crp"
    with browser.new_page() as tab:
        tab.goto(f"{origin if served else site.as_uri() + '/'}{page}.html")
        with tab.expect_download() as started:
            tab.get_by_role("link", name="Download notebook").click()
        assert started.value.suggested_filename == "crp.ipynb"
        assert started.value.path().read_bytes() == (site / f"_sources/{page}.ipynb").read_bytes()
