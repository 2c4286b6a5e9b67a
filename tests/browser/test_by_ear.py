"""What the page hands to a voice and to a screen reader. Neither is run: see also `by_ear` and `axe_sweep`."""

from playwright.sync_api import expect

from companion.shelf.own_games import folder
from tests.browser.parts import serious_findings

GERMAN = """title = "Schweinchen"
language = "de"
dice = "d6"
[[trigger]]
sum = 6
say = "Eine Sechs für {player}!"
score = 6
"""
VOICES = """
window.queue = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const voice = (name, lang) => ({ name, lang, voiceURI: name, localService: true });
speechSynthesis.getVoices = () => [voice("Alba", "en-GB"), voice("Greta", "de_DE"), voice("Hans", "de-AT")];
speechSynthesis.speak = ({ text, voice, rate }) => text && queue.push([text, voice?.name ?? null, rate]);
speechSynthesis.cancel = () => { queue.length = 0; };
"""


def test_a_game_in_german_is_heard_under_a_dialog_in_the_chosen_voice_and_keys_say_how_it_stands(site, table):
    folder.save(site.server.data, "schweinchen", GERMAN)
    site.start(table, "schweinchen", names=["Ann", "Bo"])
    page = site.open("/", table, script=VOICES, color_scheme="dark")
    page.get_by_role("button", name="Sound").click()
    page.get_by_label("Voice for German").select_option("Hans")
    page.get_by_label("Speed").fill("1.5")
    page.reload()
    expect(page.locator("h1")).to_have_attribute("lang", "de")

    page.keyboard.press("?")
    site.do(table, "roll", text="6")
    expect(page.locator("dialog [aria-live] [lang=de]")).to_have_text(["Ann: 6", "Eine Sechs für Ann!"])
    call = [["Ann: 6", "Hans", 1.5], ["Eine Sechs für Ann!", "Hans", 1.5], ["Bo's turn.", None, 1.5]]
    assert page.evaluate("queue") == call
    expect(page.locator(".call [lang=de]", has_text="Sechs")).to_be_visible()
    page.get_by_role("button", name="Points:").click()
    assert [text for text, *_ in page.evaluate("queue")] == ["Ann: 6.", "Bo: 0."]
    assert serious_findings(page) == []

    page.keyboard.press("Escape")
    page.keyboard.press("r")
    assert page.evaluate("queue") == call
    page.keyboard.type("2p")
    expect(page.locator(".typing")).to_contain_text("2p")
    assert page.evaluate("queue") == call

    page.keyboard.press("Escape")
    page.keyboard.type("d6:4\n")
    expect(page.locator("#announcements")).to_contain_text("Bo rolls 4.")
