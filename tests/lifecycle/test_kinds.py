"""The whole life of every kind, driven by its example and its case."""

import re
from contextlib import contextmanager

import pytest

from harness import ApiError, condition, eventually, explain
from lifecycle.cases import description, every_case, examples, merged
from lifecycle.subject import Subject


@pytest.mark.parametrize("case", every_case(), ids=str)
def test_life(stage, case):
    subject = Subject(stage, case)
    without = set(stage.aws.inventory())

    with step("create"):
        mark = stage.mark()
        subject.create()
        assert stage.writes(mark), "the object is Ready, but nothing was created"
    if case.drift:
        with step("drift"):
            repairs_drift(subject)
    for patch in case.fixed:
        with step(f"fixed field {patch}"):
            refuses(subject, patch)
    for number, edit in enumerate(case.edits, 1):
        with step(f"edit {number}"):
            applies(subject, edit)
    with step("delete"):
        mark = stage.mark()
        subject.delete()
        assert stage.writes(mark), "the object has gone, but nothing was deleted"
        assert set(stage.aws.inventory()) == without
    if case.adopt:
        with step("retain and adopt"):
            stage.aws.advance(60)  # SQS keeps a deleted queue's name for a while.
            subject.create()
            is_retained_and_adopted(subject)
            subject.delete()
            assert set(stage.aws.inventory()) == without
    with step("delete the rest"):
        stage.delete(*subject.needs)
        assert stage.aws.inventory() == []


def test_the_examples_apply_and_delete_as_a_whole(stage):
    stage.create(*examples().values())
    stage.delete(*examples().values())
    assert stage.aws.inventory() == []


@contextmanager
def step(name):
    try:
        yield
    except Exception as error:
        error.add_note(f"in step: {name}")
        raise


def repairs_drift(subject):
    created = subject.case.created
    subject.interfere(subject.case.drift)
    assert subject.problems(created), "the case's drift changes nothing that `created` or `tags` would notice"
    subject.one_reconcile()
    eventually(lambda: not subject.problems(created), "the repair", detail=lambda: subject.problems(created))
    subject.settle(created)


def refuses(subject, patch):
    accepted, mark = subject.spec, subject.stage.mark()
    try:
        subject.patch(patch)
    except ApiError as error:
        assert error.status == 422 and "immutable" in str(error)
        return
    live = subject.reports("ACK.Terminal=True")
    message = condition(live, "ACK.Terminal")["message"]
    assert any(name in message for name in names_in(patch, subject.case.example)), explain(live)
    subject.write(accepted)
    subject.settle(subject.case.created)
    assert not subject.stage.writes(mark)


def names_in(patch, obj):
    """The fields that a patch sets, with each reference beside the field that it fills."""
    fills = {each["path"].rpartition(".")[2]: each["fills"] for each in description(obj).get("references", [])}
    for key, value in patch.items():
        yield key
        if key in fills:
            yield fills[key]
        elif isinstance(value, dict):
            yield from names_in(value, obj)


def applies(subject, edit):
    subject.interfere(edit.get("before", []))
    if "annotations" in edit:
        subject.annotate(edit["annotations"])
        subject.one_reconcile()
    if "spec" in edit:
        assert merged(subject.spec, edit["spec"]) != subject.spec, "the edit changes nothing"
    writes = subject.edit(edit.get("spec", {}), edit.get("shows"))
    assert writes or subject.case.read or "annotations" in edit, "the edit never reached AWS"


def is_retained_and_adopted(subject):
    stage = subject.stage
    fields, created = subject.filled(subject.case.adopt), subject.filled(subject.case.created)
    inventory, mark = stage.aws.inventory(), stage.mark()
    subject.annotate({"services.k8s.aws/deletion-policy": "retain"})
    subject.delete()
    stage.wait_idle()
    subject.adopt(fields)
    subject.settle(created)
    assert [name for name in stage.operations(mark) if not re.search("Tag|Untag", name)] == []
    assert stage.aws.inventory() == inventory
