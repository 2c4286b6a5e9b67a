import json
import os
import sys
from dataclasses import replace

import pytest

from drivers.camera import tutor
from drivers.camera.events import as_die
from drivers.camera.fed import SAMPLES
from drivers.camera.sighting import Sighting, Verdict, label
from drivers.camera.tutor import Tutor
from drivers.correction import Correction
from tests.drivers.camera.parts import sample
from tests.support import doubledice, eventually
from vision.reader import taught
from vision.reading import Faces, Reading

DIE = Reading(Faces("double_d6", 5, (2,)), "red", (0.25, 0.33), 120, 0.5, False)


@pytest.fixture
def lessons(monkeypatch):
    """Each time that learning begins, how many pictures there were, and whether it went gently."""
    begun = []
    monkeypatch.setattr(tutor, "QUIET_SECONDS", 0.3)
    monkeypatch.setattr(Tutor, "learn", lambda self, gently: begun.append((self.shown, gently)))
    return begun


def test_corrections_to_recent_throws_are_learnt_in_the_background(tmp_path, monkeypatch, lessons):
    monkeypatch.setattr(tutor, "RECENT_THROWS", 3)
    teacher, picture = Tutor(tmp_path), sample(1)[::8, ::8]
    for roll in "abcd":
        teacher.keep(Sighting(roll, [DIE]), picture)
    for roll in "abc":
        teacher.correct(Correction(roll, (replace(as_die(DIE), outer=6),)))
    teacher.correct(Correction("d", (), dropped=(as_die(DIE),)))
    assert eventually(lambda: lessons) == [(3, True)]


def test_a_correction_that_cannot_be_stored_is_only_a_warning(tmp_path, caplog, lessons):
    (tmp_path / "taught").write_text("in the way")
    teacher = Tutor(tmp_path)
    teacher.keep(Sighting("r", [DIE]), sample(1))
    teacher.correct(Correction("r", (as_die(DIE),)))
    eventually(lambda: "Cannot write in" in caplog.text)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has priority classes instead")
def test_learning_in_play_has_the_lowest_priority_and_ends_on_forgetting(tmp_path):
    teacher = Tutor(tmp_path)
    for name in "abc":
        teacher.show(name, (SAMPLES / "throw-01.jpg").read_bytes(), Verdict([label(DIE)], [])).result()
    teacher.learn(gently=True)
    learner = teacher._learner
    assert os.getpriority(os.PRIO_PROCESS, learner.pid) == 19
    teacher.forget().result()
    assert (learner.poll() is not None, teacher.is_learning, teacher.shown, teacher.outcome) == (True, False, 0, None)


def test_read_uses_its_data_folder_and_says_how_to_mend_a_damaged_lesson(tmp_path):
    (tmp_path / "taught").mkdir()
    (tmp_path / "taught" / taught.FILE).write_text("damaged")
    refused = doubledice("read", SAMPLES / "throw-01.jpg", "--data", tmp_path)
    assert (refused.returncode, "teach --forget" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)


def test_the_command_refuses_too_few_pictures_and_forgets(tmp_path):
    (tmp_path / "1.jpg").write_bytes((SAMPLES / "throw-01.jpg").read_bytes())
    (tmp_path / "labels.jsonl").write_text(json.dumps({"image": "1.jpg", "dice": [as_die(DIE).bare().to_json()]}))
    refused = doubledice("teach", tmp_path, "--data", tmp_path / "data")
    assert (refused.returncode, refused.stdout, "at least 3" in refused.stderr) == (1, "", True)
    assert json.loads(doubledice("teach", "--forget", "--json", "--data", tmp_path / "data").stdout) == {"forgotten": 1}
