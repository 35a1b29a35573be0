"""Takes cases through the lifecycle test, one at a time, each with its own namespace and controllers."""

import subprocess
import traceback
from contextlib import suppress

from harness import Cluster, Controller
from harness.processes import tail
from lifecycle.cases import Case
from lifecycle.test_kinds import test_life
from real_aws.account import Account
from real_aws.kinds import RUN_TAG
from real_aws.stage import AccountStage, CaseView


class Runner:
    def __init__(self, account: Account, run: str) -> None:
        self._account, self._run = account, run
        self._running: list[Controller] = []

    def take(self, kube: Cluster, case: Case, mark: str) -> str:
        """Returns what went wrong, if anything did."""

        def start(service: str, wait: bool) -> Controller:
            log, account = kube.folder / f"{mark}-{service}.log", self._account
            flags = {"aws_region": account.region, "cluster_id": self._run, "resource_tags": f"{RUN_TAG}={mark}"}
            env = account.environment()
            self._running.append(
                Controller(service, kube.kubeconfig(), account.endpoint, log, args=(), env=env, program=None, **flags)
            )
            return self._running[-1]

        kube.reset()
        kube.namespace = kube.create_namespace(mark)
        view = CaseView(self._account, kube, case, mark)
        try:
            test_life(AccountStage(kube, view, start), case)
        except Exception:
            writes = [call.operation for call in view.calls if call.is_write]
            logs = (f"The {each.service} controller's log ends:\n{tail(each.log_path, 15)}" for each in self._running)
            return "\n".join([traceback.format_exc(), f"Last writes to AWS: {', '.join(writes[-8:])}", *logs])
        finally:
            self.stop()
        return ""

    def stop(self) -> None:
        """SIGTERM lets calls finish, so that no create lands after the cleanup. A controller would undo the cleanup."""
        for controller in self._running:
            controller.process.terminate()
        for controller in self._running:
            with suppress(subprocess.TimeoutExpired):
                controller.process.wait(15)
            controller.kill()
        self._running.clear()
