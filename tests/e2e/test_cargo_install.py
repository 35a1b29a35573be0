"""`cargo install`, outside the checkout: from a git URL, and from what `cargo package` writes."""

import re
import subprocess
import tarfile

import pytest

from harness import ROOT, services
from harness.linking import sdk_of
from harness.publishing import cargo, publish


def assert_generates(program, folder):
    """The installed generator needs nothing from the checkout."""
    folder.mkdir()
    options = ["--runtime=https://example.com/tack.git", f"--sdk={sdk_of(ROOT / 'services/sqs')[1]}"]
    subprocess.run([program, "init", "sqs", *options], cwd=folder, check=True)
    assert (folder / "crds/sqs/sqs.services.k8s.aws_queues.yaml").exists()
    assert (folder / "chart/values.yaml").exists()


@pytest.fixture
def packages(tmp_path):
    """Each unpacked package, by name."""
    target = tmp_path / "packaged"
    command = ["cargo", "package", "--workspace", "--locked", "--allow-dirty", "--no-verify", "--quiet"]
    subprocess.run([*command, "--exclude=tack-testkit", f"--target-dir={target}"], cwd=ROOT, check=True)
    for file in target.glob("package/*.crate"):
        with tarfile.open(file) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(tmp_path / "unpacked")
    return {folder.name.rpartition("-")[0]: folder for folder in (tmp_path / "unpacked").iterdir()}


def test_the_generator_installs_from_git_and_from_its_package_and_each_package_is_whole(packages, tmp_path):
    assert packages.keys() >= {"kubectl-tack", "tack-runtime", *(f"tack-{name}-controller" for name in services())}
    for package in packages.values():
        for source in package.glob("src/**/*.rs"):
            for included in re.findall(r'include_(?:str|bytes)!\("([^"]+)"', source.read_text()):
                file = (source.parent / included).resolve()
                assert file.is_relative_to(package) and file.exists(), f"{source} includes {included}"

    # One test makes both installs, so that they share the build of the dependencies.
    def install(name, *source):
        options = ["--locked", "--debug", f"--root={tmp_path / name}", f"--target-dir={tmp_path / 'target'}"]
        cargo(tmp_path, "install", "--config=profile.dev.debug=false", *options, *source)
        assert_generates(tmp_path / name / "bin/tack-generate", tmp_path / name / "queues")

    install("from-git", "--git", publish(tmp_path / "tack.git"), "tack-generate")
    # No registry has Tack's crates, so each is taken from its package.
    patches = (f'--config=patch.crates-io.{name}.path="{packages[name]}"' for name in ("tack-api", "tack-templates"))
    install("from-package", "--path", packages["tack-generate"], *patches)
