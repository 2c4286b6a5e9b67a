"""The server keeps to its description. For a longer run: python -m tests.companion.web.test_openapi EXAMPLES"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from companion.web.openapi import description
from tests.support import ROOT, Server


def schemathesis(folder, examples, phases):
    """A well-formed command is refused where the rules do not allow it, so the check that none is refused is off."""
    with Server(Path(folder) / "data", "--game", "free-play", "--players", "Ann,Bo") as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json", "--seed=1"]
        command += [f"--max-examples={examples}", f"--phases={phases}", "--generation-database=none"]
        command += ["--checks=all", "--exclude-checks=positive_data_acceptance"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ | {"no_proxy": "*"})
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in server.output.read_text()
    return result.stdout


def test_schemathesis_finds_no_fault(tmp_path):
    assert "Tested: 3" in schemathesis(tmp_path, 25, "fuzzing")


def test_the_saved_description_is_the_servers():
    cure = "Run: python -m companion.web.openapi > docs/openapi.json && npm run --prefix tests/browser types"
    assert json.loads((ROOT / "docs/openapi.json").read_text()) == description(), cure


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(schemathesis(scratch, int(sys.argv[1]), "examples,coverage,fuzzing"))
