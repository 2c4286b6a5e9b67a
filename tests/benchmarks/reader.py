"""The camera against its targets, in one table: `python -m tests.benchmarks.reader [PART…]`.

All parts but `live` need ../shared. Teaching renders its withheld dice, which needs a C compiler.
"""

import argparse
import math
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

import cv2
import numpy as np

from tests.benchmarks import live_camera, teaching
from tests.drivers.camera.parts import write_video
from tests.support import ROOT
from vision.pictures import open_picture
from vision.reader import Reader
from vision.reading import BEARINGS, KINDS
from vision.training.photos import TRAINED_SOURCES
from vision.training.scoring import json_lines, match, share

PHOTOS, RENDERS = (ROOT.parent / "shared" / name for name in ("photos", "renders"))
WATCHED_SOURCES = {
    "wiktoriakeller/dice-pips-recognition",
    "C4570/TP3-PDI1",
    "no-creative-name/DiceDetection",
    "ImCiechaN/Dice_detection",
}
"""Not trained on, but used in development: they are shown, and left out of the means."""
TAUGHT_SOURCES = ("JonathanMurphy2/diceVision", "fudw/dice-detection-for-board-games")
"""These test teaching. The second's logo faces cannot be read without it."""
BLOBS = cv2.SimpleBlobDetector_create()


def labels_by_source():
    sources = defaultdict(list)
    for label in json_lines(PHOTOS / "labels.jsonl"):
        if label["source"] not in TRAINED_SOURCES:
            sources[label["source"]].append(label)
    return sources


def shares(*columns):
    return " / ".join(share(column, interval=False) for column in columns)


def over_sources(measure, target, results):
    """A row of means over the sources that nothing was tuned on, then a row for each source."""
    columns = {source: list(zip(*rows, strict=True)) for source, rows in results.items() if rows}
    unseen = [each for source, each in columns.items() if source not in WATCHED_SOURCES]
    means = [f"{mean(map(mean, column)):.1%}" for column in zip(*unseen, strict=True)]
    yield f"**{measure}**, mean of {len(unseen)} sources", target, " / ".join(means)
    for source, each in sorted(columns.items()):
        yield source + (" (development)" if source in WATCHED_SOURCES else ""), "", shares(*each)


def faces(dice):
    return Counter((die.kind, die.outer) for die in dice)


def judged(events, throws):
    """For each throw: right without asking; silently wrong or missing. An event too many counts as a throw."""
    for number in range(max(len(events), len(throws))):
        dice = events[number] if number < len(events) else ()
        wanted = Counter(("d6", outer) for outer in (throws[number] if number < len(throws) else ()))
        sure = faces(die for die in dice if die.sure)
        yield sure == wanted and len(dice) == wanted.total(), bool(sure - wanted) or len(dice) < wanted.total()


def throws(reader):
    results = defaultdict(list)
    for source, labels in labels_by_source().items():
        for label in labels:
            if "video" in label:
                results[source] += judged(live_camera.throws_in(PHOTOS / label["video"], reader), label["rolls"])
        if "fixed_camera" in labels[0]["tags"]:
            pictures = [open_picture(PHOTOS / label["image"]) for label in labels]
            bare = np.median(pictures, axis=0).astype(np.uint8)
            with tempfile.TemporaryDirectory() as folder:
                scenes = [scene for picture in pictures for scene in ((bare, 0.6), (picture, 1.4))]
                events = live_camera.throws_in(write_video(Path(folder) / "cut.mp4", scenes), reader)
            results[source] += judged(events, [[die["outer"] for die in label["dice"]] for label in labels])
    yield from over_sources("Real throws: right without asking / silently wrong or missing", "95% / none", results)


def photos(reader):
    with_dice, without = defaultdict(list), defaultdict(list)
    for source, labels in labels_by_source().items():
        for label in (label for label in labels if "image" in label and source != TAUGHT_SOURCES[1]):
            picture, wanted = open_picture(PHOTOS / label["image"]), Counter(("d6", d["outer"]) for d in label["dice"])
            dice = reader.read(picture)
            right, sure = faces(die.faces for die in dice) == wanted, all(die.sure for die in dice)
            if not wanted:
                without[source].append((bool(dice),))
                continue
            silent = bool(faces(die.faces for die in dice if die.sure) - wanted) or len(dice) < wanted.total()
            with_dice[source].append((right, right and sure, silent))
    yield from over_sources("Photographs: right / without asking / silently wrong", "92% / 85% / 1%", with_dice)
    yield from over_sources("Pictures with no dice that show one", "2%", without)


def taught(_):
    sources = labels_by_source()
    trials = {source: teaching.on_photographs(PHOTOS, sources[source]) for source in TAUGHT_SOURCES}
    for style, colour in teaching.WITHHELD_STYLES.items():
        trials[f"{style.__name__} double dice"] = teaching.on_renders(style, colour)
    for name, (before, after, seconds) in trials.items():
        yield f"Sure and right, untaught / taught: {name}", "97% taught", f"{shares(before, after)}, in {seconds:.0f} s"


def degraded(picture, seed):
    """Two thirds the size, dim, soft and noisy."""
    small = cv2.GaussianBlur(cv2.resize(picture, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    return (small * 0.55 + np.random.default_rng(seed).normal(0, 4, small.shape)).clip(0, 255).astype(np.uint8)


def find_blobs(picture):
    """The baseline for speed: the first step of the usual hobby reader."""
    return BLOBS.detect(cv2.medianBlur(picture, 7))


def timed(function, picture):
    started = time.perf_counter()
    return function(picture), time.perf_counter() - started


def bearing_steps(outcome, shape):
    """Compass points between each bearing and the one that the label's places give, with parallax taken out."""
    truth, faces = outcome.truth, outcome.reading.faces
    center, top = np.array(truth["center"]), np.array(truth["top_center"])
    offsets = (np.array(truth["inner_centers"]) - (center - 0.35 * (top - center))) * shape[1::-1]
    for (x, y), value in zip(offsets, truth["inner"], strict=True):
        turns = [math.degrees(math.atan2(x, -y)) / 45 - BEARINGS.index(bearing) for bearing in faces.bearings]
        yield min(abs((turn + 4) % 8 - 4) for turn, n in zip(turns, faces.inner, strict=True) if n == value)


def of_kind(outcomes, kind):
    """Of legible dice, right and right without asking; of all, sure and wrong, as a sure phantom is."""
    legible = [o for o in outcomes if o.truth and o.kind == kind and o.truth["legible"]]
    slips = [o.sure and not o.right for o in outcomes if o.kind == kind and (o.truth or o.sure)]
    return shares([o.right for o in legible], [o.right and o.sure for o in legible], slips)


def renders(reader):
    clean, poor, seconds, steps = [], [], [], []
    for number, label in enumerate(json_lines(RENDERS / "labels.jsonl")):
        picture = open_picture(RENDERS / label["image"])
        (readings, ours), (_, theirs) = timed(reader.read, picture), timed(find_blobs, picture)
        seconds.append((ours, theirs))
        outcomes = match(label["dice"], readings, picture.shape)
        sonars = [o for o in outcomes if o.kind == "sonar" and o.right and o.sure]
        steps += [step for o in sonars for step in bearing_steps(o, picture.shape)]
        clean += outcomes
        poor += match(label["dice"], reader.read(degraded(picture, number)), picture.shape)
    three = "right / without asking / sure and wrong"
    yield f"Renders, `double_d6`: {three}", "99% / 97% / 0.3%", of_kind(clean, "double_d6")
    yield "The same, smaller, dim, soft and noisy", "95% / 85% / 0.5%", of_kind(poor, "double_d6")
    for kind in (kind for kind in KINDS if kind != "double_d6"):
        yield f"Renders, `{kind}`: {three}", "95% / 85%", of_kind(clean, kind)
    yield "Bearings of sure `sonar` dice: the nearest point", "", shares(step <= 0.5 for step in steps)
    ours, theirs = (1000 * median(column) for column in zip(*seconds, strict=True))
    yield "Time per render against the blob baseline", "0.6×", f"{ours / theirs:.2f}× ({ours:.0f} ms, {theirs:.0f} ms)"


def live(reader):
    seconds = live_camera.rest_to_event_seconds(reader)
    measured = f"{median(seconds):.2f} s / {max(seconds):.2f} s, of {len(seconds)} throws"
    yield "Five dice at rest to their event: median / worst", "0.3 s / 0.4 s", measured
    ours, theirs = live_camera.idle_cost(reader)
    yield "A quiet table: share of a core / decoding every frame alone", "10%", f"{ours:.1%} / {theirs:.1%}"


PARTS = {"throws": throws, "photos": photos, "taught": taught, "renders": renders, "live": live}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if chosen != ["live"] and not (PHOTOS.is_dir() and RENDERS.is_dir()):
        parser.error("needs ../shared, which is not part of the project; `live` does not")
    print("| Measure | Target | Result |\n|---|---|---|")
    for part in chosen:
        for row in PARTS[part](Reader()):
            print("| " + " | ".join(row) + " |", flush=True)
