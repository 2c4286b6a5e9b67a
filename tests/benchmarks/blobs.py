"""The baseline for the reader: the usual hobby reader, which counts dark blobs."""

import math

import cv2
import numpy as np

from vision.reading import Faces, Reading

BLOBS = cv2.SimpleBlobDetector_create()


def find_blobs(picture):
    return BLOBS.detect(cv2.medianBlur(picture, 7))


def count_blobs(blobs, shape):
    """Dark blobs that lie close together are the pips of one plain die."""
    groups = []
    for blob in blobs:
        near = [group for group in groups if any(math.dist(blob.pt, other.pt) < 4.5 * blob.size for other in group)]
        groups = [group for group in groups if group not in near] + [[blob, *(each for g in near for each in g)]]
    centers = [tuple(np.mean([blob.pt for blob in group], axis=0) / shape[1::-1]) for group in groups]
    return [
        Reading(Faces("d6", len(g)), "white", center, 0, 1, True) for g, center in zip(groups, centers, strict=True)
    ]
