"""The report in a real browser."""

import shutil
from io import BytesIO

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from emberfuse.cli import main
from emberfuse.evaluation.report import write_report
from emberfuse.evaluation.results import Entrant, Result, Trial
from emberfuse.evaluation.summary import summarise

NAMES = ["<img src=x onerror=alert(1)>", "=a&amp;b #1?%20,'\"", "x</script><b>é夜"]
TOOL = "<i>white & co"


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(tmp_path_factory, write_pairs):
    """A report that was moved after it was made."""
    root = write_pairs(tmp_path_factory.mktemp("report"), NAMES)
    for path in shutil.copytree(root / "vi", root / TOOL).rglob("*.png"):
        Image.new("L", (64, 48), 255).save(path)
    given = ["--ir", root / "ir", "--vis", root / "vi", "-o", root / "out", "--methods", "mean", "--fused", root / TOOL]
    assert CliRunner().invoke(main, ["compare", *map(str, given)], catch_exceptions=False).exit_code == 0
    return (root / "out").rename(root / "moved") / "report.html"


@pytest.fixture
def tab(browser):
    tab = browser.new_page(offline=True, viewport={"width": 1200, "height": 1500})
    faults = []
    for event in ("pageerror", "console", "dialog", "requestfailed"):
        tab.on(event, lambda fault: faults.append(fault))
    yield tab
    tab.close()
    assert faults == []


@pytest.fixture
def page(tab, report):
    tab.goto(report.as_uri())
    return tab


def wait_for_pictures(page):
    page.wait_for_function("[...document.images].every(image => image.complete && image.naturalWidth === 64)")


def test_odd_names_stay_text_and_their_pictures_load(page):
    assert sorted(page.locator("#pair option").all_text_contents()) == sorted(NAMES)
    assert page.locator("tbody th").all_text_contents() == ["mean", "max", TOOL]
    shown = set()
    for _ in NAMES:
        page.keyboard.press("ArrowRight")
        wait_for_pictures(page)
        shown.add(page.get_attribute("#left", "src"))
    assert len(shown) == len(NAMES)
    assert page.locator("b, i, [onerror]").count() == 0


def test_a_heading_sorts_best_first_then_reverses_and_chooses_the_metric(page):
    heading = page.locator("thead").get_by_text("PSNR")
    heading.click()
    expect(page.locator("tbody th")).to_have_text(["mean", "max", TOOL])
    heading.click()
    expect(page.locator("tbody th")).to_have_text([TOOL, "max", "mean"])
    expect(page.locator("#metrics [aria-pressed=true]")).to_have_text("PSNR")
    heights = {
        dot.text_content().split(":")[0]: float(dot.get_attribute("cy"))
        for dot in page.locator("#trade-off circle").all()
    }
    assert heights["mean"] < heights["max"] < heights[TOOL]


def test_a_click_in_the_plot_shows_that_pair_with_its_score(page, report, read_csv):
    page.select_option("#order", "name")
    plot = page.locator("#by-pair")
    plot.click(position={"x": plot.bounding_box()["width"] - 20, "y": 100})
    expect(page.locator("#pair option:checked")).to_have_text(NAMES[-1])
    (row,) = [
        row for row in read_csv(report.with_name("pairs.csv")) if (row["method"], row["pair"]) == ("max", NAMES[-1])
    ]
    assert float(page.locator("#tiles output").nth(3).text_content()) == pytest.approx(float(row["Qabf"]), abs=1e-3)


def test_the_wipe_uncovers_the_right_picture(page):
    def white_share():
        return (np.asarray(Image.open(BytesIO(page.locator("#stage").screenshot())).convert("L"))[40] == 255).mean()

    page.locator("#tiles figure").last.get_by_text("R", exact=True).click()
    wait_for_pictures(page)
    page.locator("#wipe").fill("20")
    assert white_share() == pytest.approx(0.8, abs=0.02)
    stage = page.locator("#stage")
    page.locator("#divider").drag_to(stage, target_position={"x": stage.bounding_box()["width"] * 0.7, "y": 50})
    assert white_share() == pytest.approx(0.3, abs=0.02)


def test_zooming_and_panning_one_picture_moves_them_all(page):
    def views():
        return page.evaluate("""[...document.querySelectorAll('.frame img')].map(image => {
            const [inner, outer] = [image, image.closest('.frame')].map(node => node.getBoundingClientRect());
            return [inner.width / outer.width, (outer.left - inner.left) / inner.width];
        })""")

    tile = page.locator("#tiles .frame").first
    tile.dblclick()
    np.testing.assert_allclose(views(), [[4, 3 / 8]] * 7, atol=0.01)
    tile.drag_to(tile, target_position={"x": tile.bounding_box()["width"] / 4, "y": 50})
    np.testing.assert_allclose(views(), [[4, 3 / 8 + 1 / 16]] * 7, atol=0.01)
    page.mouse.wheel(0, -120)
    expect(page.locator("#zoom")).to_have_text("5.4×")
    page.keyboard.press("0")
    np.testing.assert_allclose(views(), [[1, 0]] * 7, atol=0.01)


def test_a_report_on_400_pairs_loads_the_pictures_of_one(tab, tmp_path):
    scores = {str(name): {"EN": name / 100, "VIF": None if name % 2 else 1.0} for name in range(400)}
    results = [Result(Entrant(label, label), Trial("many"), scores) for label in "ab"]
    Image.new("L", (64, 48)).save(tmp_path / "0.png")
    write_report(tmp_path / "report.html", summarise(results)[0], results, [("any", tmp_path)] * 4, faults=0)
    asked = set()
    tab.on("request", lambda request: asked.add(request.url.rpartition("/")[2]))
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator("#counts")).to_have_text("2 methods on 400 pairs")
    tab.locator("#metrics").get_by_text("VIF").click()
    assert tab.locator("#by-pair path").first.get_attribute("d").count("M") == 200
    assert asked == {"report.html", "0.png"}
