"""Turning a net's raw numbers into odds and places."""

import cv2
import numpy as np

from vision.arrays import Array


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def summits(heat: Array, least: float) -> list[tuple[int, int]]:
    """Row and column of each local maximum of at least `least`, highest first."""
    rows, columns = np.nonzero((heat >= least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    return [(int(rows[index]), int(columns[index])) for index in np.argsort(-heat[rows, columns], kind="stable")]


def peaks(heat: Array, count: int, apart: float) -> list[tuple[Array, float]]:
    """The place and height of the `count` highest peaks of a square map. Places are in sides from its middle."""
    cells = len(heat)
    grid = (np.mgrid[:cells, :cells][::-1].transpose(1, 2, 0) - (cells - 1) / 2) / cells
    left, found = heat.copy(), []
    for _ in range(count):
        row, column = divmod(int(left.argmax()), cells)
        window = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        weights = left[window].astype(float) ** 2 + 1e-12
        place = (grid[window] * weights[..., None]).sum((0, 1)) / weights.sum()
        found.append((place, float(left[row, column])))
        left[np.linalg.norm(grid - place, axis=2) < max(apart, 2.2 / cells)] = 0
    return found
