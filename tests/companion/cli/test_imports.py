import subprocess
import sys

import pytest

FOR_HARDWARE = {"cv2", "bleak", "numpy", "onnxruntime", "openpyxl"}
FOR_SERVING = {"aiomqtt", "amqtt", "fastapi"}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["-m", "companion", "--help"], FOR_HARDWARE | FOR_SERVING | {"pydantic"}),
        (["-m", "companion", "log"], FOR_HARDWARE | FOR_SERVING),
        (["-c", "import companion.server.serving"], FOR_HARDWARE),
    ],
    ids=["help", "log", "serve"],
)
def test_a_heavy_library_loads_only_where_it_is_used(arguments, unwanted):
    ran = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "companion" in loaded and not loaded & unwanted
