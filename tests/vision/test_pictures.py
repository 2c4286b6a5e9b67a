import io
import struct
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from vision.pictures import PictureError, decode_picture, open_picture

RGB = np.zeros((48, 64, 3), np.uint8)
RGB[:24, :32], RGB[:24, 32:], RGB[24:, :32] = (220, 30, 30), (30, 200, 30), (255, 255, 255)
HEIC_HEAD = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_close(picture, rgb):
    assert (picture.dtype, picture.shape, picture.flags.writeable) == (np.uint8, rgb.shape, True)
    assert np.abs(picture[..., ::-1].astype(int) - rgb).mean() < 6


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", kind) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF")]
    + [("RGBA", "PNG"), ("RGBA", "WEBP"), ("CMYK", "JPEG"), ("P", "PNG")],
)
def test_formats_give_the_same_picture_whatever_the_name(tmp_path, mode, kind):
    path = tmp_path / "würfel 骰子.JPG"
    image = Image.fromarray(RGB)
    path.write_bytes(saved(image.quantize() if mode == "P" else image.convert(mode), kind))
    assert_close(open_picture(path), RGB)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_exif_turn_is_applied(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    data = saved(Image.fromarray(RGB), "JPEG", exif=exif)
    assert_close(decode_picture(data), np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(data)))))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_upload_is_shrunk_and_a_file_is_not(tmp_path, kind):
    exif = Image.Exif()
    exif[0x112] = 6
    tall = Image.fromarray(RGB).resize((61, 8001), Image.Resampling.NEAREST)
    (tmp_path / "tall").write_bytes(data := saved(tall, kind, exif=exif))
    upright = tall.transpose(Image.Transpose.ROTATE_270)
    assert_close(decode_picture(data), np.array(upright.reduce(2)))
    assert_close(open_picture(tmp_path / "tall"), np.array(upright))


def test_sixteen_bits_and_grey():
    grey = RGB[..., 1]
    assert_close(decode_picture(cv2.imencode(".png", RGB[..., ::-1].astype(np.uint16) * 257)[1].tobytes()), RGB)
    for pixels in (grey, grey.astype(np.uint16) * 257, grey.astype(np.uint16) * 16):
        assert_close(decode_picture(cv2.imencode(".png", pixels)[1].tobytes()), np.dstack([grey] * 3))


def test_what_is_transparent_is_not_seen():
    alpha = np.full(RGB.shape[:2], 255, np.uint8)
    alpha[:24] = 0
    picture = decode_picture(saved(Image.fromarray(np.dstack([RGB, alpha])), "PNG"))
    assert (picture[:24] == 128).all()
    assert_close(picture[24:], RGB[24:])


def test_heic_is_read_upright():
    # RGB above, turned a quarter and saved by libheif with the turn that puts it right, as a phone does.
    assert_close(open_picture(__file__.replace("test_pictures.py", "quarters.heic")), RGB)


def test_heic_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(PictureError, match="heic extra"):
        decode_picture(HEIC_HEAD)


def png_claiming(width, height):
    data = saved(Image.fromarray(RGB), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def tiff_with_text_for_an_offset():
    strip_offsets_as_number, as_text = struct.pack("<HH", 273, 4), struct.pack("<HH", 273, 2)
    return saved(Image.fromarray(RGB), "TIFF").replace(strip_offsets_as_number, as_text, 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"outer,inner\n3,4\n", "not a picture"),
        (b"\0\0\0\x18ftypmp42" + bytes(40), "is a video"),
        (HEIC_HEAD + bytes(40), "damaged"),
        (saved(Image.fromarray(RGB), "JPEG")[:-90], "cut short"),
        (saved(Image.fromarray(RGB), "JPEG")[:30], "cut short"),
        (saved(Image.fromarray(RGB), "PNG")[:-60], "cut short"),
        (saved(Image.fromarray(RGB), "WEBP")[:-40], "cut short"),
        (png_claiming(60000, 50000), "60000x50000 pixels, and the limit is 110 megapixels"),
        (png_claiming(1, 64_000_000), "32,000 pixels a side"),
        (tiff_with_text_for_an_offset(), "damaged"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(PictureError, match=cause):
        decode_picture(data)


def test_paths_that_lead_to_no_picture(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(401 * 10**6)
    for name, cause in (("gone.jpg", "No such file|cannot find"), (".", "folder"), ("huge.jpg", "limit is 400 MB")):
        with pytest.raises(PictureError, match=cause):
            open_picture(tmp_path / name)


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP"]), st.integers(0, 300), st.binary(max_size=6))
def test_damage_gives_a_picture_or_a_refusal(kind, place, junk):
    data = bytearray(saved(Image.fromarray(RGB), kind))
    data[place : place + len(junk)] = junk
    try:
        assert decode_picture(bytes(data), max_megapixels=1).shape[2] == 3
    except PictureError as refusal:
        assert str(refusal).endswith(".")


def test_a_heic_that_crashes_its_decoder_is_refused_and_a_large_one_too():
    data = bytearray(Path(__file__).with_name("quarters.heic").read_bytes())
    with pytest.raises(PictureError, match="64x48 pixels"):
        decode_picture(bytes(data), max_megapixels=0.001)
    data[179] = 226  # the type of its Exif item is then no UTF-8
    with pytest.raises(PictureError, match="damaged"):
        decode_picture(bytes(data))


@pytest.mark.parametrize("bits", [10, 12, 16])
def test_deep_colour_that_fills_only_some_of_its_bits(bits):
    deep = RGB[..., ::-1].astype(np.uint16) << (bits - 8)
    assert_close(decode_picture(cv2.imencode(".png", deep)[1].tobytes()), RGB)
