"""The reader's accuracy and speed beside a blob counter: `python -m tests.benchmarks.reader [PART…]`.

Needs ../shared/renders and ../shared/photos; the working range is rendered here and needs a C compiler.
"""

import argparse
import math
import time
from collections import defaultdict
from statistics import median

import cv2
import numpy as np

from tests.support import ROOT
from vision.reader import Reader
from vision.reading import BEARINGS, KINDS, MAX_SLANT, MIN_DIE_PIXELS, Faces, Reading
from vision.training import calibrate
from vision.training.generator.chance import Chance
from vision.training.generator.scene import random_scene
from vision.training.photos import TRAINED_SOURCES
from vision.training.scoring import json_lines, match, share

SHARED = ROOT.parent / "shared"
WATCHED_SOURCES = {"JonathanMurphy2/diceVision", "DamianTab/DiceDetection"}
"""Not trained on, but looked at while the reader was made: they are left out of the totals."""
BLOBS = cv2.SimpleBlobDetector_create()


def find_blobs(picture):
    return BLOBS.detect(cv2.medianBlur(picture, 7))


def count_blobs(blobs, shape):
    """The usual hobby reader: dark blobs that lie close together are the pips of one plain die."""
    groups = []
    for blob in blobs:
        near = [group for group in groups if any(math.dist(blob.pt, other.pt) < 4.5 * blob.size for other in group)]
        groups = [group for group in groups if group not in near] + [[blob, *(each for g in near for each in g)]]
    centers = [tuple(np.mean([blob.pt for blob in group], axis=0) / shape[1::-1]) for group in groups]
    return [
        Reading(Faces("d6", len(g)), "white", center, 0, 1, True) for g, center in zip(groups, centers, strict=True)
    ]


def timed(function, picture):
    started = time.perf_counter()
    return function(picture), time.perf_counter() - started


def table(title, *rows):
    print(f"\n## {title}\n")
    for number, row in enumerate(rows):
        print("| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|") * (number == 0), flush=True)


def accuracy(outcomes):
    """(measure, target, one result for each die). A sure phantom counts as sure and wrong."""

    def of(*kinds, legible=False):
        return [o for o in outcomes if o.truth and o.kind in kinds and (o.truth["legible"] or not legible)]

    def slips(*kinds):
        return [o.sure and not o.right for o in outcomes if o.kind in kinds and (o.truth or o.sure)]

    double = of("double_d6", legible=True)
    outer = [o.reading is not None and o.reading.faces.outer == o.truth["outer"] for o in of("double_d6")]
    yield "`double_d6` outer face", "99%", outer
    yield "`double_d6` both faces, legible dice", "97%", [o.right for o in double]
    yield "legible `double_d6` right without asking", "90%", [o.right and o.sure for o in double]
    yield "sure and wrong, all `double_d6`", "0.5% at most", slips("double_d6")
    yield "sure and wrong, all other dice", "2% at most", slips(*set(KINDS) - {"double_d6"})
    for kind, target in {"d6": 98, "action": 90, "triple_d6": 85, "sonar": 85, "double_d10": 85}.items():
        yield f"`{kind}`, legible dice", f"{target}%", [o.right for o in of(kind, legible=True)]


def bearing_steps(outcome, shape):
    """Compass points between each bearing and the one that the label's places give, with parallax taken out."""
    truth, faces = outcome.truth, outcome.reading.faces
    center, top = np.array(truth["center"]), np.array(truth["top_center"])
    offsets = (np.array(truth["inner_centers"]) - (center - 0.35 * (top - center))) * shape[1::-1]
    for (x, y), value in zip(offsets, truth["inner"], strict=True):
        turns = [math.degrees(math.atan2(x, -y)) / 45 - BEARINGS.index(bearing) for bearing in faces.bearings]
        yield min(abs((turn + 4) % 8 - 4) for turn, n in zip(turns, faces.inner, strict=True) if n == value)


def renders(reader):
    ours, theirs, seconds, steps = [], [], [], []
    for label in json_lines(SHARED / "renders/labels.jsonl"):
        picture = cv2.imread(str(SHARED / "renders" / label["image"]))
        (readings, our_time), (blobs, their_time) = timed(reader.read, picture), timed(find_blobs, picture)
        seconds.append((our_time, their_time))
        outcomes = match(label["dice"], readings, picture.shape)
        steps += [step for o in outcomes if o.kind == "sonar" and o.right for step in bearing_steps(o, picture.shape)]
        ours += outcomes
        theirs += match(label["dice"], count_blobs(blobs, picture.shape), picture.shape)
    our_time, their_time = (1000 * median(column) for column in zip(*seconds, strict=True))
    found = [o for o in ours if o.truth and o.reading]
    table(
        "Path-traced renders (share, count, 95% interval)",
        ("Measure", "Target", "Reader", "Blob baseline"),
        *[
            (measure, target, share(results), share(baseline, interval=False))
            for (measure, target, results), (*_, baseline) in zip(accuracy(ours), accuracy(theirs), strict=True)
        ],
        (
            "median time per render",
            "1.0× at most",
            f"{our_time:.0f} ms, {our_time / their_time:.2f}×",
            f"{their_time:.0f} ms",
        ),
    )
    table(
        "More on the renders",
        ("Measure", "Reader"),
        ("dice found", share(o.reading is not None for o in ours if o.truth)),
        ("readings that are no die", share(o.truth is None for o in ours if o.reading)),
        ("kind", share(o.reading.faces.kind == o.kind for o in found)),
        ("colour", share(o.reading.colour == o.truth["colour"] for o in found)),
        ("`sonar` bearing is the nearest point", share(step <= 0.5 for step in steps)),
        ("`sonar` bearing is one of the two nearest", share(step <= 1 for step in steps)),
        *[
            (f"legible `{kind}` right without asking", share(o.right and o.sure for o in legible))
            for kind in KINDS
            if kind != "double_d6"
            and (legible := [o for o in ours if o.truth and o.kind == kind and o.truth["legible"]])
        ],
        *[
            (f"right, at confidence {low}-{high}", share(o.right for o in found if low < o.reading.confidence <= high))
            for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1))
        ],
    )


def photos(reader):
    results = defaultdict(list)
    for label in json_lines(SHARED / "photos/labels.jsonl"):
        if "image" not in label or label["source"] in TRAINED_SOURCES:
            continue
        picture = cv2.imread(str(SHARED / "photos" / label["image"]))
        readings, wanted = reader.read(picture), sorted(str(die["outer"]) for die in label["dice"])
        right, baseline = (
            sorted(str(each.faces.outer) for each in read) == wanted
            for read in (readings, count_blobs(find_blobs(picture), picture.shape))
        )
        mistaken = any(each.sure and each.faces.kind != "d6" for each in readings)
        result = right, (mistaken or not right) and all(each.sure for each in readings), baseline
        watched = label["source"] in WATCHED_SOURCES
        results[label["source"] + " (watched)" * watched, label["view"]].append(result)
        if not watched:
            results[f"**all**, target {92 if label['view'] == 'overhead' else 70}%", label["view"]].append(result)
    table(
        "Photographs with exactly the right top faces",
        ("Source", "View", "Reader", "Wrong faces or kind, with no die unsure", "Blob baseline"),
        *[
            (*key, share(right), share(silent, interval=False), share(baseline, interval=False))
            for key in sorted(results)
            for right, silent, baseline in [zip(*results[key], strict=True)]
        ],
    )


def live(_):
    from tests.benchmarks.live_camera import rest_to_event_seconds

    seconds = rest_to_event_seconds()
    measured = f"median {median(seconds):.2f} s, longest {max(seconds):.2f} s ({len(seconds)} throws)"
    table("Live camera", ("Measure", "Target", "Reader"), ("dice at rest to event", "0.4 s at most", measured))


def working_range(reader, scenes=36):
    kinds = dict.fromkeys(KINDS, 1) | {"double_d6": 2, "double_d10": 1.5, "action": 0.8}

    def row(name, pixels, slant):
        made = (
            random_scene(Chance(9, pixels, slant, n), kinds=kinds, shell_pixels=pixels, slant=slant)
            for n in range(scenes)
        )
        outcomes = list(calibrate.outcomes(reader, made))
        dice = [o for o in outcomes if o.truth and not o.truth["cocked"]]
        rights = [share((o.right for o in dice if o.kind == kind), interval=False) for kind in KINDS]
        return name, *rights, share((o.sure and not o.right for o in outcomes), interval=False)

    heads = (*(f"`{kind}`" for kind in KINDS), "Sure and wrong")
    table(
        "Working range: generated dice read right, hidden ones included",
        ("19 mm spans; slant", *heads),
        *[row(f"{pixels} px; 12°", pixels, 12) for pixels in (24, 32, 42, 55, 75)],
        *[row(f"100 px; {slant}°", 100, slant) for slant in (12, 25, 35, 45, 55)],
        ("least size, px", *(str(MIN_DIE_PIXELS[kind]) for kind in KINDS), ""),
        ("greatest slant", *(f"{MAX_SLANT[kind]}°" for kind in KINDS), ""),
    )


PARTS = {"renders": renders, "photos": photos, "live": live, "range": working_range}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if missing := [name for name in ("renders", "photos") if name in chosen and not (SHARED / name).is_dir()]:
        parser.error(f"needs ../shared/{missing[0]}, which is not part of the project; `range` and `live` do not")
    for part in chosen:
        PARTS[part](Reader())
