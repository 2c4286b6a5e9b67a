"""A data folder, used in-process as `import`, `log` and `stats` use it."""

import json

from companion.records.fairness.report import report
from companion.records.fairness.tally import count
from companion.records.history.export import export
from companion.records.history.selection import Selection
from companion.records.importing.entry import new_job
from companion.records.importing.writing import import_rolls
from companion.store.opening import reading
from drivers.dice import dice_from_json, dice_text


class Logbook:
    def __init__(self, data):
        self.data = data
        data.mkdir(parents=True, exist_ok=True)

    def add(self, content, kind=None, die=None, dates=None, table="main", **how):
        path = self.data / "given"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_rolls(self.data, path, new_job(kind, die, table, dates), **how)

    def export(self, form="jsonl", **filters):
        with reading(self.data) as db:
            return "".join(export(db, Selection(**filters), form))

    def rolls(self, **filters):
        return [json.loads(line) for line in self.export(**filters).splitlines()]

    def throws(self, **filters):
        return [dice_text(dice_from_json(roll["dice"])) for roll in self.rolls(**filters)]

    def stats(self, finished=False, **filters):
        with reading(self.data) as db:
            return report(count(db, Selection(**filters), finished=finished))


def json_lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def double(outer, inner, **more):
    return {"kind": "double_d6", "outer": outer, "inner": [inner], **more}
