"""The camera driver: frames from a camera, a stream, a video or a phone become roll events."""

import os

# OpenCV reads these as it loads. Without the first, Windows takes many seconds to open a camera (opencv#17687).
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# We say what went wrong ourselves, and FFmpeg's own messages can quote a stream's password.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
