import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.parts import Site, prepare, serious_findings

ANN = "<b>Ann</b> & co"
COVERED = """(toast) => {
    const { left, right, top, bottom } = toast.getBoundingClientRect();
    const frames = [...document.querySelectorAll("button")].map((button) => button.getBoundingClientRect());
    return frames.filter((at) => at.right > left && at.left < right && at.bottom > top && at.top < bottom).length;
}"""


@pytest.fixture(scope="module")
def running_site(browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    prepare(data, "main", "mors-atlantis", lambda play: play.together, names=("Ann", "Bo"))
    with Site(browser, data) as site:
        yield site


def test_a_game_ends_in_a_recap_that_follows_a_correction_and_can_be_saved_and_is_in_the_standings(site, table):
    site.start(table, "free-play", (ANN, "Bo"), options={"add_rolls": True})
    for dice in ("1/2", "6/5", "6/6", "1/3", "5/4", "2/2"):
        site.do(table, "roll", dice=dice)
    for choice in ("end", True):
        site.do(table, "answer", choice=choice)
    page = site.open("/", table)
    expect(page.locator(".lead")).to_contain_text(f"{ANN} took it for good in turn 5")
    expect(page.locator(".highlight", has_text="Rarest roll")).to_contain_text("once in 36 throws")
    assert serious_findings(page) == []
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as a picture").click()
    with Image.open(saving.value.path()) as picture:
        assert (picture.format, picture.width) == ("PNG", 1200) and picture.height > picture.width

    page.get_by_role("button", name="correct or void").click()
    page.get_by_role("button", name="Void this roll").click()
    expect(page.locator(".scores tr", has_text="Bo")).to_contain_text("15")
    page.get_by_role("link", name="Standings").click()
    page.get_by_role("button", name="Bo", exact=True).first.click()
    expect(page.get_by_role("rowheader", name=ANN)).to_have_count(0)
    expect(page.locator(".records").get_by_role("link")).to_have_text("15")


def test_a_phone_shows_its_secret_back_and_says_when_a_tap_is_slow_or_its_key_is_old(site):
    phone, stalled = site.phone("main", "Ann"), []
    phone.route("**/api/do*", lambda tap: stalled.append(tap), times=1)
    phone.locator(".prompt").get_by_role("button", name="Temple").click()
    expect(phone.locator(".toast")).to_contain_text("Sending")
    assert phone.locator(".toast").evaluate(COVERED) == 0
    stalled[0].continue_()
    expect(phone.locator(".own-answers")).to_contain_text("Where does your Hero go? Temple")
    expect(phone.locator(".toast")).to_be_empty()

    phone.set_viewport_size({"width": 740, "height": 360})
    last, done = (phone.locator(part).last.bounding_box() for part in (".stepper", ".prompt .confirm"))
    assert last["y"] + last["height"] <= min(done["y"], 360)

    guide = site.open("/guide?game=mors-atlantis", key="join")
    expect(guide.get_by_role("navigation", name="Pages").get_by_role("link")).to_have_text(["My seat", "Standings"])

    phone.context.clear_cookies()
    phone.evaluate("void (WebSocket.prototype.send = function () { this.close(); })")
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.get_by_role("alert")).to_contain_text("new key")
