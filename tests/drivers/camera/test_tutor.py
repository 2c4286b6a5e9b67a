import json
import os
import sys
from dataclasses import replace

import pytest

from drivers.camera import tutor
from drivers.camera.driver import load_reader
from drivers.camera.events import as_die
from drivers.camera.fed import SAMPLES
from drivers.camera.sighting import Sighting, Verdict, label
from drivers.camera.tutor import Tutor
from drivers.correction import Correction
from tests.drivers.camera.parts import sample
from tests.support import doubledice, eventually
from vision.pictures import shrunk
from vision.reader import taught
from vision.reading import Faces, Reading
from vision.training import learning, saved, teaching

DIE = Reading(Faces("double_d6", 5, (2,)), "red", (0.25, 0.33), 120, 0.5, False)


@pytest.fixture
def lessons(monkeypatch):
    """Each time that learning begins, how many pictures there were, and whether it went gently."""
    begun = []
    monkeypatch.setattr(tutor, "QUIET_SECONDS", 0.3)
    monkeypatch.setattr(Tutor, "learn", lambda self, gently: begun.append((self.shown, gently)))
    return begun


def test_corrections_to_recent_throws_are_learnt_in_the_background(tmp_path, monkeypatch, lessons):
    monkeypatch.setattr(tutor, "RECENT_THROWS", 4)
    teacher = Tutor(tmp_path, "nets")
    for roll, number in zip("abcde", (1, 2, 3, 3, 4), strict=True):
        teacher.keep(Sighting(roll, [DIE]), sample(number)[::8, ::8])
    for roll in "abcd":  # The first is too old, and the last is a copy.
        teacher.correct(Correction(roll, (replace(as_die(DIE), outer=6),)))
    teacher.correct(Correction("e", (), dropped=(as_die(DIE),)))
    assert eventually(lambda: lessons) == [(3, True)]


def test_a_correction_that_cannot_be_stored_is_only_a_warning(tmp_path, caplog, lessons):
    (tmp_path / "taught").write_text("in the way")
    teacher = Tutor(tmp_path, "nets")
    teacher.keep(Sighting("r", [DIE]), sample(1))
    teacher.correct(Correction("r", (as_die(DIE),)))
    eventually(lambda: "Cannot write in" in caplog.text)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has priority classes instead")
def test_learning_in_play_has_the_lowest_priority_and_ends_on_forgetting(tmp_path):
    teacher = Tutor(tmp_path, "nets")
    for number in "123":
        teacher.show((SAMPLES / f"throw-0{number}.jpg").read_bytes(), Verdict([label(DIE)], [])).result()
    teacher.learn(gently=True)
    learner = teacher._learner
    assert os.getpriority(os.PRIO_PROCESS, learner.pid) == 19
    teacher.forget().result()
    assert (learner.poll() is not None, teacher.is_learning, teacher.shown, teacher.outcome) == (True, False, 0, None)


def test_read_goes_on_untaught_with_a_damaged_lesson_and_says_so(tmp_path):
    (tmp_path / "taught").mkdir()
    (tmp_path / "taught" / taught.FILE).write_text("damaged")
    done = doubledice("read", SAMPLES / "throw-01.jpg", "--data", tmp_path)
    assert (done.returncode, "5/2" in done.stdout, "reads untaught" in done.stderr) == (0, True, True)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It has been shown four pictures, and learns from them in haste."""
    monkeypatch.setattr(learning, "_VIEWS_IN_ALL", 0)
    monkeypatch.setattr(teaching, "_SAMPLES", tmp_path)
    (tmp_path / "1.jpg").write_bytes((SAMPLES / "throw-01.jpg").read_bytes())
    (tmp_path / "labels.jsonl").write_text(json.dumps({"image": "1.jpg", "dice": [label(DIE)]}))
    for number in range(1, 5):
        teaching.show(tmp_path / "taught", str(number), shrunk(sample(number), 400), [{"kind": "d6", "outer": 1}])
    return tmp_path / "taught"


def test_a_picture_may_be_withdrawn_while_it_learns_and_it_catches_up_with_new_models(home, monkeypatch, caplog):
    study = learning.study
    monkeypatch.setattr(learning, "study", lambda *given: teaching.withdraw(home, "4") or study(*given))
    assert teaching.teach(home).pictures == 3
    nets = load_reader(home.parent).networks.fingerprint
    assert not Tutor(home.parent, nets).will_learn

    taught.Lesson("other models").save(home)
    load_reader(home.parent)
    assert "was for other models" in caplog.text
    teacher = Tutor(home.parent, nets)
    assert teacher.will_learn
    teacher.stop_learning()


def test_what_was_forgotten_while_it_learned_does_not_come_back(home, monkeypatch):
    monkeypatch.setattr(saved, "measure", lambda reader, pictures: teaching.forget(home) or [])
    with pytest.raises(saved.FolderError, match="told to forget"):
        teaching.teach(home)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    "text",
    [
        '{"image":"1.jpg","dice":[{"kind":"Double d6","outer":5.0,"inner":2,"center":["0.25","0.33"]}]},\r',
        '[\n{"image":"1.jpg",\n"dice":[{"outer":"5","inner":["2"],"center":[0.25,0.33]}]}\n]',
    ],
)
def test_labels_may_be_written_as_people_and_other_programs_write_them(tmp_path, text):
    (tmp_path / "1.jpg").write_bytes((SAMPLES / "throw-01.jpg").read_bytes())
    (tmp_path / "mine.jsonl").write_bytes(text.encode())
    (picture,), notes = saved.load(tmp_path / "mine.jsonl", placed=False)
    die = {"kind": "double_d6", "outer": 5, "inner": [2], "center": [0.25, 0.33], "sure": True}
    assert (picture.dice, notes) == ([die], [])


def test_the_command_refuses_too_few_pictures_and_forgets(tmp_path):
    (tmp_path / "1.jpg").write_bytes((SAMPLES / "throw-01.jpg").read_bytes())
    lines = [json.dumps({"image": name, "dice": [as_die(DIE).bare().to_json()]}) for name in ("1.jpg", "gone.jpg")]
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))
    refused = doubledice("teach", tmp_path, "--data", tmp_path / "data")
    assert (refused.returncode, refused.stdout, "at least 3" in refused.stderr) == (1, "", True)
    assert "gone.jpg" in refused.stderr
    assert json.loads(doubledice("teach", "--forget", "--json", "--data", tmp_path / "data").stdout) == {"forgotten": 1}
