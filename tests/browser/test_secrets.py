"""What a bystander can see on the shared screen, and what a phone can have twice."""

from playwright.sync_api import expect

from tests.browser.clicking import DOUBLE_TAP_SECONDS
from tests.browser.parts import NAMES, prepare
from tests.browser.test_mishaps import resume_at
from tests.browser.test_table import awaits_words, press
from tests.support import eventually

SECRETS = ".private, .uncovered, .told"
WATCH_FOR_A_LEAK = """() => new MutationObserver(() => {
  const isCalled = document.querySelector(".call").textContent.includes("Slam!");
  window.leaked ||= isCalled && document.querySelector(".uncovered") !== null;
}).observe(document.body, { subtree: true, childList: true, characterData: true })"""


def answer(site, table, seat, do="answer", **fields):
    site.do(table, do, ask=site.play(table).ask_token(seat), **fields)


def test_the_curtain_closes_before_the_reveal_and_stays_when_a_bot_takes_over(site, table):
    prepare(site.server.data, table, "secret-society", lambda play: play.together, names=NAMES[:2])
    site.do(table, "resume", play=site.play(table).stored.id)
    page = site.open("/", table)
    expect(page.locator(".thrower")).to_have_text("The next throw is Ann's.")
    answer(site, table, 0, "roll", text="SEARCH/3")
    press(page, "I am Bo")
    expect(page.locator(".thrower")).to_have_text("The next throw is yours.")
    page.evaluate(WATCH_FOR_A_LEAK)
    answer(site, table, 1, "roll", text="SEARCH/3")
    expect(page.locator(".recent")).to_contain_text("Slam!")
    assert page.locator(SECRETS).count() == 0 and not page.evaluate("window.leaked")

    site.do(table, "bot", seat=1, on=True)
    expect(page.locator(".player").last).to_contain_text("bot")
    page.reload()
    page.wait_for_selector("[data-hand]")
    assert page.locator(SECRETS).count() == 0


def test_hiding_needs_no_server(site, table):
    site.start(table, "lowly-tale")
    deaf = """const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (text) { window.line = this; window.isStalled || send.call(this, text); };"""
    page = site.open("/", table, script=deaf)
    press(page, "Show Bo's secrets")
    page.wait_for_selector(".private")
    page.evaluate("isStalled = true")
    press(page, "Hide")
    assert page.locator(SECRETS).count() == 0
    # The server still thinks that Bo is looking, and sends his secrets again.
    site.do(table, "roll", text="d20:7")
    page.wait_for_selector(".offer")
    assert page.locator(SECRETS).count() == 0

    page.evaluate("isStalled = false")
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    press(page, "Show Bo's secrets")
    page.wait_for_selector(".private")
    assert page.evaluate(f"line.onclose(), document.querySelectorAll('{SECRETS}').length") == 0


def test_a_phone_whose_seat_went_to_another_does_not_take_it_in_the_next_game(site, table):
    site.start(table, "lowly-tale")
    first = site.phone(table, "Ann")
    site.do(table, "release", seat=0)
    second = site.phone(table, "Ann")
    second.goto("about:blank")
    site.do(table, "shelve")
    with first.expect_response("**/api/do*"):
        site.start(table, "evolution")
    assert site.play(table).chairs[0].device is None
    second.goto(site.address("/phone", table))
    expect(second.locator(".player.own")).to_contain_text("Ann")


def test_changing_an_answer_gives_no_more_time(site, table):
    resume_at(site, table, awaits_words, options={"timer": True})
    seat = next(iter(site.play(table).play.waiting))
    phone = site.phone(table, NAMES[seat], script="window.passed = 0; Date.now = () => 1e12 + passed")
    phone.locator(".lines input").first.fill("roar")
    press(phone, "Done")
    eventually(lambda: seat not in site.play(table).play.waiting)
    phone.evaluate("passed = 45_000")
    press(phone, "Change my answer")
    expect(phone.get_by_role("timer")).to_have_text("15 s")
    expect(phone.locator(".lines input").first).to_have_value("roar")
