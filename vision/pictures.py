"""Opens what cameras and phones save, as upright 8-bit BGR, and writes JPEGs."""

import contextlib
import importlib
import io
import struct
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from vision import heic

Picture = NDArray[np.uint8]

MAX_MEGAPIXELS = 110
MAX_MEGABYTES = 400
MAX_SIDE = 32_000
"""Wider than a phone's panorama. Each row has a cost of its own, so a limit on pixels alone bounds no memory."""
UPLOAD_SIDE = 4000
"""An upload is shrunk by a whole factor to no less than this, the side of a phone's usual photograph."""

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_HEIC_SECONDS = 60
_DEEP_COLOUR = bytes([16, 2])
"""In a PNG's header: 16 bits for each of red, green and blue."""
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8")
_AS_STORED: dict[int, Callable[[Picture], Picture]] = {
    2: lambda upright: upright[:, ::-1],
    3: lambda upright: upright[::-1, ::-1],
    4: lambda upright: upright[::-1],
    5: lambda upright: upright.swapaxes(0, 1),
    6: lambda upright: upright.swapaxes(0, 1)[::-1],
    7: lambda upright: upright.swapaxes(0, 1)[::-1, ::-1],
    8: lambda upright: upright.swapaxes(0, 1)[:, ::-1],
}
"""For each EXIF turn, a view of the upright picture in which its pixels lie as the file has them."""
_STRIP_ROWS = 256
_SMALL_PIXELS = 5 * 10**6
_one_large_picture = threading.Lock()
_DAMAGE = (OSError, ValueError, TypeError, SyntaxError, EOFError, RuntimeError, struct.error)

# Pillow's own guard warns below our limit, and does not say how large the picture is.
Image.MAX_IMAGE_PIXELS = None
# Freed blocks of its usual 16 MB stay with the thread that used them. Blocks this large go back to the system.
Image.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]


class PictureError(ValueError):
    """A picture that cannot be opened. The message names the cause."""


def open_picture(path: str | Path) -> Picture:
    path = Path(path)
    try:
        if path.is_dir():
            raise PictureError("This is a folder. Name the pictures in it.")
        if (size := path.stat().st_size) > MAX_MEGABYTES * 10**6:
            raise PictureError(f"The file has {size / 10**6:.0f} MB, and the limit is {MAX_MEGABYTES} MB.")
        with path.open("rb") as file:
            return _decode(file if file.seekable() else io.BytesIO(file.read(MAX_MEGABYTES * 10**6)), MAX_MEGAPIXELS)
    except OSError as error:
        raise PictureError(f"{error.strerror}.") from None


def decode_picture(data: bytes, max_megapixels: float = MAX_MEGAPIXELS) -> Picture:
    """An upload. See UPLOAD_SIDE."""
    return _decode(io.BytesIO(data), max_megapixels, UPLOAD_SIDE)


def _decode(file: BinaryIO, max_megapixels: float, enough: int = MAX_SIDE) -> Picture:
    head = file.read(32)
    if not head:
        raise PictureError("The file is empty.")
    if head[4:8] == b"ftyp" and head[8:12] in _HEIC_BRANDS and b"avif" not in head:
        with _one_large_picture:
            file = io.BytesIO(_heic_as_tiff(head + file.read(), max_megapixels, enough))
    try:
        Image.init()
        image = Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])
        pixels = image.width * image.height
        if pixels > max_megapixels * 10**6 or max(image.size) > MAX_SIDE:
            raise _too_large(image.width, image.height, max_megapixels)
        with _one_large_picture if pixels > _SMALL_PIXELS else contextlib.nullcontext(), contextlib.closing(image):
            # A JPEG can be decoded straight to a smaller size.
            factor = max(1, max(image.size) // enough)
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
            image.load()
            if image.format == "PNG" and head[24:26] == _DEEP_COLOUR and not any(_bright_levels(image)):
                _restore_low_bits(image, file)
            return _upright_bgr(image, max(1, max(image.size) // enough))
    except PictureError:
        raise
    except UnidentifiedImageError:
        raise PictureError(_why_unknown(head)) from None
    except _DAMAGE as error:
        raise PictureError(f"The picture is damaged or cut short ({str(error).strip()}).") from None


def _too_large(width: int, height: int, max_megapixels: float) -> PictureError:
    limit = f"{max_megapixels:g} megapixels and {MAX_SIDE:,} pixels a side"
    return PictureError(f"The picture is too large: {width}x{height} pixels, and the limit is {limit}.")


def _heic_as_tiff(data: bytes, max_megapixels: float, enough: int) -> bytes:
    try:
        importlib.import_module("pi_heif")
    except ImportError:
        raise PictureError(
            "This is a HEIC picture. Install doubledice with its heic extra (pip install pi-heif), "
            "or save the picture as JPEG."
        ) from None
    command = [sys.executable, "-P", heic.__file__, str(max_megapixels * 10**6), str(enough)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_HEIC_SECONDS)
    except subprocess.TimeoutExpired:
        raise PictureError(f"The picture was not decoded within {_HEIC_SECONDS} seconds.") from None
    if done.returncode == heic.TOO_LARGE:
        width, height = map(int, done.stdout.split())
        raise _too_large(width, height, max_megapixels)
    if done.returncode:
        raise PictureError("The picture is damaged or cut short.")
    return done.stdout


def _bright_levels(image: Image.Image) -> list[int]:
    return [count for place, count in enumerate(image.histogram()) if place % 256 >= 64]


def _restore_low_bits(image: Image.Image, file: BinaryIO) -> None:
    """Pillow keeps the top 8 of 16 bits, and a sensor that fills 10 or 12 leaves those nearly black."""
    file.seek(0)
    deep = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if deep is not None:
        image.paste(
            Image.fromarray(cv2.convertScaleAbs(deep[..., 2::-1], alpha=255 / (float(deep[..., :3].max()) or 1)))
        )


def _why_unknown(head: bytes) -> str:
    if head.startswith(_SIGNATURES) or head[8:12] in (b"WEBP", b"avif", *_HEIC_BRANDS):
        return "The picture is damaged or cut short."
    if head[4:8] == b"ftyp" or head[8:12] == b"AVI " or head.startswith(b"\x1aE\xdf\xa3"):
        return "This is a video, not a picture. `doubledice camera` reads videos."
    return "This is not a picture. JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP and GIF are read."


def _orientation(image: Image.Image) -> int:
    try:
        turn = image.getexif().get(ExifTags.Base.Orientation)
        return int(turn) if turn in _AS_STORED else 1
    except _DAMAGE:
        return 1  # Broken metadata does not spoil the pixels.


def _upright_bgr(image: Image.Image, factor: int) -> Picture:
    """Shrunk by `factor`. It goes strip by strip, because each step would otherwise copy the whole picture."""
    turn = _orientation(image)
    width, height = (-(-side // factor) for side in image.size)
    upright = np.empty((width, height, 3) if turn >= 5 else (height, width, 3), np.uint8)
    stored = _AS_STORED[turn](upright) if turn > 1 else upright
    tops = range(0, image.height, _STRIP_ROWS * factor)
    boxes = [(0, top, image.width, min(top + tops.step, image.height)) for top in tops]
    is_deep = image.mode.startswith(("I", "F"))
    brightest = max(float(np.asarray(image.crop(box)).max()) for box in boxes) if is_deep else None
    for top, box in zip(tops, boxes, strict=True):
        strip = np.asarray(_as_rgb(image.crop(box), brightest).reduce(factor))
        stored[top // factor : top // factor + len(strip)] = cv2.cvtColor(strip, cv2.COLOR_RGB2BGR)
    return upright


def _as_rgb(image: Image.Image, brightest: float | None) -> Image.Image:
    if brightest is not None:
        # Pillow would clip deep greys at 255. Sensors fill 10, 12 or 16 of the bits, so scale by the brightest.
        image = Image.fromarray(cv2.convertScaleAbs(np.asarray(image, np.float32), alpha=255 / (brightest or 1)))
    if image.has_transparency_data:
        # On grey, neither white nor black dice vanish.
        see_through = image.convert("RGBA")
        image = Image.new("RGB", image.size, "grey")
        image.paste(see_through, mask=see_through)
    return image.convert("RGB")


def shrunk(picture: Picture, longest: int) -> Picture:
    """The picture with no side over `longest` pixels."""
    height, width = picture.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return picture
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cast(Picture, cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def jpeg(picture: Picture, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def around(picture: Picture, center: tuple[float, float], radius: float) -> Picture:
    """The square about a point given in fractions, as far as it lies within the picture."""
    height, width = picture.shape[:2]
    x, y = min(int(center[0] * width), width - 1), min(int(center[1] * height), height - 1)
    reach = max(1, round(radius))
    return picture[max(0, y - reach) : max(1, y + reach), max(0, x - reach) : max(1, x + reach)]
