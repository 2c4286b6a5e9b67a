"""Telling a text file's encoding."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from drivers.files import encoding_of
from drivers.refusal import Refusal

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


def reread(text, encoding):
    content = text.encode(encoding)
    return content.decode(encoding_of(content)).removeprefix("\ufeff")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@given(text=TEXT)
@example(text="Name,Outer,Inner\nДаша,1,2")
@example(text="OTTO'S 🎲\n# coding: cp1252\nZoë")
def test_unicode_is_read_as_it_was_saved_whatever_it_says(encoding, text):
    assert reread(text, encoding) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@given(rest=TEXT)
@example(rest="3/4\n" * 500)
def test_utf_16_without_a_mark_is_told_by_its_opening(encoding, rest):
    assert reread(f"roll\n{rest}", encoding) == f"roll\n{rest}"


@given(rest=st.text(st.characters(codec="cp1252", exclude_characters="\0")))
def test_what_is_not_utf_8_is_windows_1252(rest):
    assert reread(f"José,{rest}", "cp1252") == f"José,{rest}"


def test_bytes_in_no_such_encoding_are_refused():
    with pytest.raises(Refusal, match="not text in UTF-8"):
        encoding_of(b"outer\n\x81\x8d")
