"""From a roll's publication over MQTT to the frame that shows it, beside the least that any page could do.

python -m tests.benchmarks.painting [ROLLS]

The baseline is a bare page on the same server, which writes each screen's last roll into one text node.
"""

import itertools
import statistics
import sys
import tempfile
import time

from companion.engine.play import roll_awaited
from tests.browser.parts import Site, prepare
from tests.support import chromium

TARGET_MS = 100
numbers = itertools.count()

# A message posted from an animation frame arrives once that frame has been painted.
WATCH = """() => {
  window.painted = new Map();
  new MutationObserver(() => {
    const id = document.querySelector(".throw")?.dataset.roll;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        if (!painted.has(id)) painted.set(id, Date.now());
        window.onpainted?.();
      };
      channel.port2.postMessage(0);
    });
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""
PAINTED = """id => new Promise(resolve => (window.onpainted = () => painted.has(id) && resolve(painted.get(id)))())"""
BARE_PAGE = """table => {
  const line = Object.assign(document.createElement("p"), { className: "throw" });
  document.body.replaceChildren(line);
  const socket = new WebSocket(`ws://${location.host}/api/live?table=${table}`);
  setInterval(() => socket.send('{"type":"ping"}'), 5000);
  return new Promise(resolve => socket.onmessage = ({ data }) => {
    const roll = JSON.parse(data).rolls?.at(-1);
    if (roll) [line.textContent, line.dataset.roll] = [roll.text, roll.id];
    resolve();
  });
}"""


def measure(site, page, table, rolls):
    """Each roll is undone again, so that the game goes on waiting for one."""
    page.evaluate(WATCH)
    times = []
    with site.driver() as camera:
        for _ in range(rolls):
            number = next(numbers)
            dice = [{"kind": "double_d6", "outer": 3, "inner": [number % 2 + 3]}]
            published = time.time() * 1000
            camera.publish({"v": 1, "id": str(number), "source": "tray", "dice": dice}, table=table)
            times.append(page.evaluate(PAINTED, str(number)) - published)
            site.do(table, "undo", version=site.play(table).version)
            time.sleep(0.3)
    return sorted(times)


def waits_for_a_roll(play):
    return play.position > 50 and all(map(roll_awaited, play.waiting.values()))


def main(rolls=40):
    with tempfile.TemporaryDirectory() as data, chromium() as browser:
        prepare(data, "full", "lowly-tale", waits_for_a_roll)
        prepare(data, "dice", "lowly-tale", lambda _: True, dice_only=True)
        with Site(browser, data) as site:
            for title, table in (("bare page", "full"), ("full game", "full"), ("dice only", "dice")):
                page = site.open("/api/health" if title == "bare page" else "/", table, reduced_motion="no-preference")
                if title == "bare page":
                    page.evaluate(BARE_PAGE, table)
                else:
                    page.wait_for_selector("symbol", state="attached")
                times = measure(site, page, table, rolls)
                median, slow = statistics.median(times), times[int(0.95 * (len(times) - 1))]
                print(f"{title}: median {median:.0f} ms, 95% within {slow:.0f} ms (target {TARGET_MS} ms)")
                site.close_pages()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
