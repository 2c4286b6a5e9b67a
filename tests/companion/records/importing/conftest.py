import pytest

from companion.records.importing.entry import Job
from companion.records.importing.files import read_file
from companion.records.importing.json_lines import load_json
from drivers.dice import dice_from_json


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Gives each throw as text, a die's name before its face, and the job."""
    path = tmp_path_factory.mktemp("shapes") / "given"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        job = Job(**options)
        throws = [dice_from_json(load_json(entry.dice.text)) for entry in read_file(path, job)]
        return [" ".join(f"{die.die_id}={die}" if die.die_id else str(die) for die in dice) for dice in throws], job

    return read
