"""A game's look, a call's picture, a trigger's entrance and the movement of pieces."""

import re

from playwright.sync_api import expect

from tests.browser.parts import PHONE_SIZE, TABLE_SIZE

# The least contrast of each text colour on each ground, over every hue, and black, white and grey.
LEAST_CONTRAST = """() => {
  const probe = document.body.appendChild(document.createElement("p"));
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = name => {
    probe.style.color = `var(--${name})`;
    canvas.fillStyle = getComputedStyle(probe).color;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(part => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const texts = ["ink", "muted", "accent", "good", "bad", "warn"];
  const pairs = [["on-accent", "accent"], ["on-band", "band"], ["page", "ink"]]
    .concat(["surface", "sunken", "accent-soft"].flatMap(ground => texts.map(text => [text, ground])));
  const colours = ["#000", "#888", "#fff", ...Array.from({ length: 18 }, (_, n) => `hsl(${n * 20} 100% 50%)`)];
  return colours.flatMap(colour => {
    for (const hue of ["paper", "accent"]) document.documentElement.style.setProperty(`--game-${hue}`, colour);
    return pairs.map(pair => pair.map(luminance))
      .map(([a, b], at) => [Math.max(a / b, b / a), colour, ...pairs[at]]);
  }).sort((one, other) => one[0] - other[0])[0];
}"""
# As the entrance appears: its height, and how many instructions it lies over.
ENTRANCE = """() => {
  document.querySelector(".entrance")?.remove();
  window.entrance = new Promise(resolve => new MutationObserver(() => {
    const box = document.querySelector(".entrance")?.getBoundingClientRect();
    const isUnder = ({ top, bottom, left, right }) =>
      top < box.bottom - 1 && bottom > box.top + 1 && left < box.right - 1 && right > box.left + 1;
    const words = [...document.querySelectorAll(".call, .prompt")];
    if (box) resolve([box.height, words.filter(each => isUnder(each.getBoundingClientRect())).length]);
  }).observe(document.body, { childList: true }));
}"""
# A piece goes from a to c, on a board whose links lead round by b.
WAY_TAKEN = """async () => {
  const { drawBoard } = await import("/static/js/view/board.js");
  const { glide } = await import("/static/js/view/gliding.js");
  const { patch } = await import("/static/js/dom.js"), { stillLook } = await import("/static/js/view/spots.js");
  const plain = { shape: "circle", size: 1, terrain: "sand", label: "", icon: null, seat: null, border: null };
  const spaces = [["a", 0, 0], ["b", 0, 2], ["c", 2, 0]].map(([id, x, y]) => ({ ...plain, id, x, y }));
  const links = [["a", "b"], ["c", "b"]].map(([start, end]) => ({ start, end, style: "path", bend: 0 }));
  const frame = document.body.appendChild(document.createElement("div"));
  for (const space of ["a", "c"]) {
    const tokens = [{ id: `stack on ${space}`, space, icon: "ship", seat: 0, size: 0.5, badge: "2" }];
    const board = { spaces, links, tokens, backdrop: "none" };
    patch(frame, drawBoard(board, stillLook("lowly-tale"), "A board"));
    glide(frame.firstChild, board);
  }
  const moves = frame.querySelector(".token").getAnimations();
  return moves.flatMap(move => move.effect.getKeyframes().map(k => k.transform));
}"""


def test_a_trigger_keeps_clear_of_its_instruction_and_its_roll_is_pictured(site, table):
    site.start(table, "lowly-tale", dice_only=True)
    page = site.open("/", table, reduced_motion="no-preference")
    expect(page.locator(".scenery use").first).to_have_attribute("href", re.compile("lowly-tale-backdrop"))
    page.evaluate(ENTRANCE)
    site.do(table, "roll", text="3/4")
    page.evaluate("entrance")
    site.do(table, "undo", version=site.play(table).version)
    expect(page.locator(".call")).to_contain_text("undid")
    assert page.locator(".entrance").count() == 0

    for size, throws in ((TABLE_SIZE, ["3/4"]), (PHONE_SIZE, ["1/5", "2/4"])):
        page.set_viewport_size(size)
        page.evaluate(ENTRANCE)
        site.do(table, "roll", text=throws[0])
        height, covered = page.evaluate("entrance")
        assert height > 100 and not covered, size
        for dice in throws[1:]:
            site.do(table, "roll", text=dice)
    expect(page.get_by_role("img", name="The compass points north-east. 4 hexes north-east.")).to_be_visible()


def test_any_colours_are_legible_and_pieces_follow_the_links_unless_motion_is_reduced(site, table):
    site.start(table, "pig")
    page = site.open("/", table)
    page.wait_for_selector(".scenery", state="attached")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        contrast, *where = page.evaluate(LEAST_CONTRAST)
        assert contrast >= 4.5, (scheme, where)
    assert page.evaluate(WAY_TAKEN) == []
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(WAY_TAKEN) == ["translate(0px, 0px)", "translate(0px, 200px)", "translate(200px, 0px)"]
