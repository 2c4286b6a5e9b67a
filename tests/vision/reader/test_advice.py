import cv2
import pytest

from tests.vision.watching.staging import Drawn, Stage
from vision.reader.advice import advise

DIE = Drawn(5, 2, 300, 200)


@pytest.fixture
def picture():
    felt = Stage().felt
    DIE.draw(felt)
    return felt


def test_a_good_picture_needs_no_advice(picture):
    assert advise(picture, [DIE.reading()]) == advise(picture, []) == []


@pytest.mark.parametrize(
    ("change", "word"),
    [({"size": 30}, "closer"), ({"size": 250}, "further"), ({"slant": 60}, "above"), ({"doubt": "glare"}, "lamp")],
)
def test_what_the_reader_saw_leads_to_advice(picture, change, word):
    assert word in advise(picture, [DIE.reading(**change)])[0]


def test_dark_and_blurred_pictures(picture):
    assert advise(picture // 5, [DIE.reading()]) == ["Add light: the dice are too dark."]
    assert "dark" in advise(picture // 10, [])[0]
    assert "blurred" in advise(cv2.GaussianBlur(picture, (0, 0), 3), [DIE.reading()])[0]
