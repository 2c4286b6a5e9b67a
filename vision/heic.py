"""A program that turns a HEIC picture on standard input into a TIFF on standard output.

It runs apart because some damaged files crash the decoder, and that must not end a game. Its first argument is the
most pixels to decode; for a larger picture it writes only the width and height. It shrinks the picture by a whole
factor, to no less than its second argument.
"""

import importlib
import io
import sys

from PIL import Image

TOO_LARGE = 20

if __name__ == "__main__":
    Image.MAX_IMAGE_PIXELS = None
    importlib.import_module("pi_heif").register_heif_opener()
    image = Image.open(io.BytesIO(sys.stdin.buffer.read()), formats=["HEIF"])
    if image.width * image.height > float(sys.argv[1]):
        print(image.width, image.height)
        sys.exit(TOO_LARGE)
    # The decoder has turned the picture upright, so its metadata is left behind.
    image.load()
    image.info.clear()
    written = io.BytesIO()
    image.reduce(max(1, max(image.size) // int(sys.argv[2]))).save(written, "TIFF")
    sys.stdout.buffer.write(written.getbuffer())
