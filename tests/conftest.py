"""Fixtures of the end-to-end tests. Each pytest worker has one cluster and one emulator, cleaned between tests."""

import itertools

import pytest

from emulator import Emulator
from harness import Cluster, Controller
from harness.processes import tail

_namespace_numbers = itertools.count(1)
_controllers = pytest.StashKey[list[Controller]]()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def emulator():
    with Emulator() as emulator:
        yield emulator


@pytest.fixture
def kube(cluster):
    """The cluster, with every CRD installed and a new namespace as the default."""
    cluster.namespace = cluster.create_namespace(f"test-{next(_namespace_numbers)}")
    yield cluster
    cluster.reset()


@pytest.fixture
def aws(emulator):
    """The emulator, empty and free of faults."""
    emulator.reset()
    emulator.transition_seconds = 0.3
    return emulator


@pytest.fixture
def start(kube, aws, tmp_path, request):
    """`start("iam", **flags)` runs a Controller until the test ends, and by default waits for its /healthz."""
    started = request.node.stash.setdefault(_controllers, [])

    def start(service, *, kubeconfig=None, wait=True, **options):
        log = tmp_path / f"{service}-{len(started)}.log"
        controller = Controller(service, kubeconfig or kube.kubeconfig(), aws.url, log, **options)
        started.append(controller)
        return controller.wait_healthy() if wait else controller

    yield start
    for controller in started:
        controller.kill()
    for controller in started:
        assert "panicked at" not in controller.log(), tail(controller.log_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        for controller in item.stash.get(_controllers, []):
            report.sections.append((f"end of {controller.log_path}", tail(controller.log_path, 15)))
    return report
