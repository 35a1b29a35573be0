import pytest

from lifecycle.cases import Case, case
from lifecycle.stage import Stage
from lifecycle.subject import Subject


@pytest.fixture
def stage(kube, aws, start):
    return Stage(kube, aws, start)


@pytest.fixture
def prepare(stage):
    """`prepare("iam-Role", spec patch, **parts of a case)` is a Subject that has yet to be created."""

    def prepare(name: str, patch=None, **parts) -> Subject:
        found: Case = case(name)
        return Subject(stage, found.starting_from(patch or {}, **parts) if patch or parts else found)

    return prepare


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and (stage := item.funcargs.get("stage")):
        lines = (f"{call.operation} {call.parameters} {call.error_code or ''}" for call in stage.writes()[-8:])
        report.sections.append(("last writes to AWS", "\n".join(lines)))
    return report
