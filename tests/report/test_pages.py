import pytest

from deployments.simulate import simulate_load
from tests.support import release_in_process

NAME = '<script>alert("x")<!-- #?'


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    fleet = simulate_load(28, meters=40).drop(range(100, 110))
    release = release_in_process(fleet, folder, name=NAME)
    return {
        "index": folder / "synthetic" / "index.html",
        "public": folder / "synthetic" / NAME / release.manifest.report,
        "private": folder / ".wattloom" / release.key("report.html"),
    }


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize("kind", ["index", "public", "private"])
def test_a_page_stands_alone_and_keeps_names_as_text(browser, pages, kind, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    troubles = []
    requests = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(pages[kind].as_uri())
    assert NAME in page.inner_text("main")
    assert (troubles, requests) == ([], [page.url])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert pages[kind].stat().st_size < 3_000_000
    page.close()


def test_the_index_shows_an_age_and_leads_to_the_report(browser, pages):
    page = browser.new_page()
    page.goto(pages["index"].as_uri())
    assert page.inner_text("time") == "this hour"
    page.get_by_role("link", name="Report").click()
    assert "no formal guarantee" in page.inner_text("main")
    page.close()


def test_only_the_private_report_shows_days_and_meters(pages):
    public, private = (pages[kind].read_text(encoding="utf-8") for kind in ("public", "private"))
    for detail in ("simulated-00000", "Traces", "t-SNE", "PCA", "Closest pair", "Cleaning log"):
        assert detail in private
        assert detail not in public
