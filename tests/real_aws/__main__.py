"""`python -m real_aws`, which `make test-aws` runs."""

import secrets
import signal
import sys
import time
import traceback
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from botocore.exceptions import BotoCoreError, ClientError

from harness import Cluster, binary
from harness.waiting import patience
from lifecycle.cases import Case
from real_aws.account import Account, Refusal
from real_aws.cleanup import clean_up
from real_aws.kinds import KINDS
from real_aws.localizing import Place, moved, renamed
from real_aws.options import parse
from real_aws.report import Report
from real_aws.runner import Runner
from real_aws.selection import kinds_of, select


class Interrupts:
    """The first signal ends the cases. None ends the cleaning."""

    def __init__(self) -> None:
        self.received = 0
        self.cleaning = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._handle)

    def _handle(self, number: int, _: object) -> None:
        if not (self.received or self.cleaning):
            self.received = number
            raise KeyboardInterrupt


def say(text: str) -> None:
    # The interrupt may have taken the terminal or the pipe with it.
    with suppress(OSError):
        print(text, flush=True)


def main(options: Namespace) -> int:
    selected = select(options.cases, options.paid)
    if options.list:
        say("\n".join(f"{case}: {f'skipped, as {reason}' if reason else 'runs'}" for case, reason in selected))
        return 0
    account = Account(options.account, options.region, options.endpoint)
    seconds = float(options.patience or (2700 if options.paid else 300))
    if options.clean:
        with patience(seconds):
            return name_leftovers(account, options.clean, clean_up(account, options.clean, KINDS))
    if all(reason for _, reason in selected):
        raise Refusal("; ".join(f"{case} is skipped, as {reason}" for case, reason in selected))
    return run_cases(account, selected, seconds, options.reports)


def run_cases(account: Account, selected: list[tuple[Case, str]], seconds: float, reports: Path) -> int:
    cases = [case for case, reason in selected if not reason]
    services = {service for case in cases for service, _ in kinds_of(case)}
    for service in services:
        binary(f"tack-{service}-controller")
    place = Place(account.id, account.partition, account.region, account.zones() if "ec2" in services else [])
    run = f"tack{secrets.token_hex(5)}"
    report, runner = Report(reports / f"{run}.md", run, account), Runner(account, run)
    say(f"Run {run} takes {len(cases)} cases. If it is killed, clean up with: {clean_command(account, run)}")

    def record(name: object, result: str, detail: str = "") -> None:
        say(f"{name}: {result}")
        report.add(str(name), result, detail)

    used: set[tuple[str, str]] = set()
    interrupts = Interrupts()
    try:
        with TemporaryDirectory(prefix="tack-") as folder, Cluster(Path(folder)) as kube, patience(seconds):
            for number, (case, reason) in enumerate(selected):
                if interrupts.received:
                    raise KeyboardInterrupt
                if reason:
                    record(case, f"skipped, as {reason}")
                    continue
                # Each case has its own names, since AWS remembers a deleted one for a while.
                mark, began = f"{run}-{number:03}", time.monotonic()
                used |= kinds_of(case)
                failure = runner.take(kube, moved(renamed(case, mark), place), mark)
                record(case, f"{'failed' if failure else 'passed'} in {time.monotonic() - began:.0f} s", failure)
                if failure:
                    clean_up(account, mark, kinds_of(case))
            interrupts.cleaning = True
    except KeyboardInterrupt:
        record("The run", "interrupted")
    except Exception:
        interrupts.cleaning = True
        record("The run", "failed", traceback.format_exc())
    finally:
        say("Cleaning up. Interrupts are ignored until that is done.")
        runner.stop()
        with patience(seconds):
            left = clean_up(account, run, used)
    status = name_leftovers(account, run, left) or int(report.failed)
    report.end(left)
    say(f"The report is {report.path}")
    return 128 + interrupts.received if interrupts.received else status


def clean_command(account: Account, run: str) -> str:
    endpoint = f" ENDPOINT={account.endpoint}" if account.endpoint else ""
    return f"make test-aws ACCOUNT={account.id} REGION={account.region}{endpoint} CLEAN={run}"


def name_leftovers(account: Account, run: str, left: list[str]) -> int:
    for line in left:
        say(f"Left: {line}")
    say(f"To try again: {clean_command(account, run)}" if left else f"Nothing of run {run} is left.")
    return int(bool(left))


if __name__ == "__main__":
    try:
        sys.exit(main(parse(sys.argv[1:])))
    except (Refusal, BotoCoreError, ClientError, OSError) as error:
        sys.exit(f"error: {error}")
