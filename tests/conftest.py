"""Fixtures of the end-to-end tests. Each pytest worker has one cluster and one emulator, cleaned between tests."""

import itertools

import pytest

from e2e import plugin
from emulator import Emulator
from harness import ROOT, Cluster, Controller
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
    """The emulator, empty and free of faults. A call that its caller's IAM policy denies fails the test."""
    emulator.reset()
    emulator.transition_seconds = 0.3
    for service, policy in plugin.read_only_policies().items():
        if policy.exists():  # If not, only the plugin's tests fail.
            emulator.permissions.grant(plugin.CALLER, service, policy)
    yield emulator
    if denied := sorted(emulator.permissions.denied):
        pytest.fail("\n".join(denied), pytrace=False)


@pytest.fixture
def start(kube, aws, tmp_path, request):
    """`start("iam", **flags)` runs a Controller until the test ends, and by default waits for its /healthz.

    It may do what `policy` allows: by default the iam-policy.json of its service, or the one beside its `program`.
    """
    started = request.node.stash.setdefault(_controllers, [])

    def start(service, *, kubeconfig=None, wait=True, policy=None, env=None, **options):
        log = tmp_path / f"{service}-{len(started)}.log"
        crate = options["program"].parent if options.get("program") else ROOT / "services" / service
        aws.permissions.grant(log.stem, service, policy or crate / "iam-policy.json")
        env = {"AWS_EXECUTION_ENV": log.stem} | (env or {})
        controller = Controller(service, kubeconfig or kube.kubeconfig(), aws.url, log, env=env, **options)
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
