"""Which sources a screen lists."""

from companion.tracker import sources


def listed(heard):
    return {source["name"]: source["status"] for source in heard.at("main")}


def test_a_source_that_was_stopped_or_was_gone_before_the_start_is_not_listed():
    heard = sources.Sources()
    heard.hear("main", "removed", {"status": "online"})
    assert heard.hear("main", "removed", {"status": "offline", "stopped": True})
    heard.hear("main", "last week's", {"status": "offline"}, retained=True)
    heard.hear("main", "running", {"status": "online"}, retained=True)
    assert listed(heard) == {"running": "online"}


def test_a_source_that_was_lost_is_marked_and_later_forgotten(monkeypatch):
    heard = sources.Sources()
    heard.hear("main", "crashed", {"status": "offline", "stopped": False})
    heard.hear("main", "silent", {"status": "online"})
    monkeypatch.setattr(sources, "SILENT_SECONDS", -1)
    assert (heard.mark_silent(), listed(heard)) == ({"main"}, {"crashed": "offline", "silent": "offline"})
    monkeypatch.setattr(sources, "FORGET_SECONDS", -1)
    assert (heard.mark_silent(), listed(heard)) == ({"main"}, {})
