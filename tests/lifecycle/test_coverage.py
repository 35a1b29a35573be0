"""No kind and no field escapes the lifecycle test without a reason."""

from itertools import pairwise

import pytest

from lifecycle.cases import cases_of, descriptions, every_kind, values_at


def given(kind, path, spec):
    """What a spec says of a field, itself or through its reference."""
    references = (
        each["path"]
        for each in kind.get("references", [])
        if ".".join([*each["path"].split(".")[:-1], each["fills"]]) == path
    )
    return [value for place in (path, *references) for value in values_at(spec, place)]


def gaps(kind, cases):
    """Each updatable field that the edits leave out, and how."""
    fields = [field for field in kind.get("fields", []) if field.get("edit", "update") == "update"]
    if "field" in kind.get("tags", {}):
        fields.append({"path": kind["tags"]["field"], "clearable": True})
    steps = [step for case in cases for step in pairwise(case.specs())]
    found = {}
    for field in fields:
        path = field["path"]
        changes = [(given(kind, path, old), given(kind, path, new)) for old, new in steps]
        if not any(new and new != old for old, new in changes):
            found[path] = "no edit changes it"
        elif field.get("clearable") and not any(old and not new for old, new in changes):
            found[path] = "no edit clears it"
    return found


@pytest.mark.parametrize(("service", "name"), every_kind())
def test_every_updatable_field_is_edited_or_has_a_reason(service, name):
    cases = cases_of(service, name)
    assert cases, f"write services/{service}/examples/{name.lower()}.yaml"
    found, reasons = gaps(descriptions(service)[name], cases), cases[0].untested
    assert {path: gap for path, gap in found.items() if not reasons.get(path)} == {}
    assert [path for path in reasons if path not in found] == [], "these reasons are not needed"
