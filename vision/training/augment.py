"""Random changes made to each example as it is drawn, so that no two are alike."""

import functools

import cv2
import numpy as np

from vision.arrays import Array


def turns(angles: Array) -> Array:
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([np.stack([cos, -sin], -1), np.stack([sin, cos], -1)], -2)


def turn_to_top(directions: Array) -> Array:
    return np.asarray(-np.pi / 2 - np.arctan2(directions[:, 1], directions[:, 0]))


def stretches(random: np.random.Generator, count: int, zoom: float, mirrored: Array | bool = False) -> Array:
    """Matrices that scale by about `zoom`, now and then pull out of proportion, and mirror where asked."""
    pull = np.exp(
        np.where(random.random(count) < 0.15, random.uniform(-0.29, 0.29, count), random.normal(0, 0.03, count))
    )
    along = turns(random.uniform(0, np.pi, count))
    matrices = along * np.stack([pull, 1 / pull], -1)[:, None] @ along.transpose(0, 2, 1)
    matrices[:, :, 0] *= np.where(mirrored, -1, 1).reshape(-1, 1)
    return np.asarray(matrices * np.exp(jitter(random, (count, 1, 1), zoom)))


def jitter(random: np.random.Generator, shape: tuple[int, ...], spread: float) -> Array:
    """Normal, but twice as wide for one example in six."""
    wide = random.random((shape[0],) + (1,) * (len(shape) - 1)) < 1 / 6
    return np.asarray(np.clip(random.normal(0, 1, shape), -2.3, 2.3) * spread * (1 + wide))


@functools.cache
def _noise() -> Array:
    grain = np.random.default_rng(0).normal(0, 1, (4, 320, 320, 4))
    strengths = np.array([1, 1.5, 2.5, 4]).reshape(-1, 1, 1, 1)
    return np.asarray(np.rint((grain[..., :3] * 0.6 + grain[..., 3:]) * strengths), np.int16)


@functools.cache
def _curves() -> Array:
    """Tables of levels, from murky to burnt out."""
    powers, gains = np.meshgrid(np.geomspace(0.55, 1.9, 12), [0.5, 1, 1, 1.35])
    return np.asarray(np.minimum((np.arange(256) / 255) ** powers.reshape(-1, 1) * gains.reshape(-1, 1), 1) * 255, "u1")


def _spoiled(random: np.random.Generator, view: Array) -> Array:
    size, (is_coarse, is_graded, is_shaded) = view.shape[1::-1], random.random(3) < (0.14, 0.35, 0.15)
    if is_coarse:
        zoom = random.uniform(0.4, 0.8)
        view = cv2.resize(cv2.resize(view, None, fx=zoom, fy=zoom), size, interpolation=cv2.INTER_CUBIC)
    if is_shaded:
        shade = random.integers(120, 256, (3, 3, 1), np.uint8).repeat(3, 2)
        view = cv2.multiply(view, cv2.resize(shade, size), scale=1 / 210)
    return cv2.LUT(view, _curves()[random.integers(len(_curves()))]) if is_graded else view


def recolour(random: np.random.Generator, views: list[Array]) -> tuple[Array, Array]:
    """The views with other light, focus and noise, and for each whether its colours can still be named."""
    count, (rows, side, _) = len(views), views[0].shape
    saturation = np.where(random.random(count) < 0.07, 0, random.uniform(0.7, 1.25, count)).reshape(-1, 1, 1)
    mixes = saturation * np.eye(3) + (1 - saturation) * np.array([0.15, 0.55, 0.3])
    swapped = random.random(count) < 0.3
    for index in np.flatnonzero(swapped).tolist():
        mixes[index] = mixes[index][random.permutation(3)]
    mixes *= np.exp(random.normal(0, 0.05, (count, 3, 1)) + random.normal(-0.05, 0.2, (count, 1, 1)))
    mixes = np.concatenate([mixes, np.repeat(random.normal(0, 9, (count, 1, 1)), 3, 1)], 2)
    blurs = np.where(random.random(count) < 0.12, random.uniform(0.5, 1.3, count) * (side / 96) ** 0.5, 0)
    noises, corners = random.integers(-2, 4, count), random.integers(0, 320 - side, (count, 2))
    batch = np.empty((count, rows, side, 3), np.uint8)
    for index, view in enumerate(views):
        if blurs[index]:
            view = cv2.GaussianBlur(view, (5, 5), blurs[index])
        view = cv2.transform(_spoiled(random, view), mixes[index])
        if noises[index] >= 0:
            top, left = corners[index]
            view = cv2.add(view, _noise()[noises[index], top : top + rows, left : left + side], dtype=cv2.CV_8U)
        batch[index] = view
    return batch, ~swapped & (saturation.ravel() > 0)
