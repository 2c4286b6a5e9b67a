"""A program that learns from all that a folder has been shown, and prints its report as JSON.

It runs apart, so that it holds up no roll and can be stopped at any time.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from vision.reader import ModelError
from vision.training.saved import FolderError
from vision.training.teaching import teach

if __name__ == "__main__":
    try:
        print(json.dumps(asdict(teach(Path(sys.argv[1])))))
    except (FolderError, ModelError, OSError) as error:
        print(json.dumps({"error": str(error)}))
