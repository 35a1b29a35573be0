#!/bin/sh
# Builds the release archives for this machine's platform.
#
#   packaging/dist.sh [--profile NAME] [--out FOLDER]
#
# Every program's archive unpacks into the same tack-<version>/, so that kubectl-tack finds the controllers beside it.
set -eu

fail() {
    echo "dist.sh: $*" >&2
    exit 1
}

root=$(cd "$(dirname "$0")/.." && pwd)
profile=release
out=$root/dist
while [ $# -gt 0 ]; do
    case $1 in
    --profile) profile=${2:?--profile needs the name of a cargo profile} ;;
    --out) out=${2:?--out needs a folder} ;;
    *) fail "unknown argument $1; usage: dist.sh [--profile NAME] [--out FOLDER]" ;;
    esac
    shift 2
done
mkdir -p -- "$out"
out=$(cd -- "$out" && pwd)
cd "$root"

version=$(sed -n '/^\[workspace\.package\]/,/^\[/s/^version = "\(.*\)"$/\1/p' Cargo.toml)
[ -n "$version" ] || fail "Cargo.toml has no version under [workspace.package]"
platform=$(rustc -vV | sed -n 's/^host: //p')
[ -n "$platform" ] || fail "rustc is missing: install it with rustup"
case $profile in
dev) programs=${CARGO_TARGET_DIR:-target}/debug ;;
*) programs=${CARGO_TARGET_DIR:-target}/$profile ;;
esac

"${CARGO:-cargo}" build --workspace --locked --profile "$profile"
"$programs/tack-generate" check || fail "generated files are out of date: run make generate"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
stage=$work/tack-$version
mkdir "$work/archives"

# Packs the folder $1 of $work as the archive $2, and removes the folder.
pack() {
    for notice in LICENSE NOTICE; do
        [ ! -f $notice ] || cp $notice "$work/$1/"
    done
    COPYFILE_DISABLE=1 tar -czf "$work/archives/$2" -C "$work" "$1"
    rm -r "${work:?}/$1"
}

# Packs the program $1 with whatever else is staged.
pack_program() {
    mkdir -p "$stage/bin"
    cp "$programs/$1" "$stage/bin/"
    pack "tack-$version" "$1-$version-$platform.tar.gz"
}

for hints in services/*/generator.yaml; do
    folder=$(dirname "$hints")
    service=$(basename "$folder")
    mkdir -p "$stage/crds" "$stage/iam-policies"
    cp -R "crds/$service" crds/common "$stage/crds/"
    cp "$folder/iam-policy.json" "$stage/iam-policies/$service.json"
    pack_program "tack-$service-controller"

    cp -R "$folder/chart" "$work/$service-chart"
    pack "$service-chart" "$service-chart-$version.tgz"
done
pack_program tack-generate
pack_program kubectl-tack

mkdir "$stage"
cp -R crds packaging/argocd-health.lua packaging/prometheus-alerts.yaml "$stage/"
pack "tack-$version" "tack-manifests-$version.tar.gz"

cd "$work/archives"
if command -v sha256sum >/dev/null; then sha256sum -- *; else shasum -a 256 -- *; fi >../SHA256SUMS
mv -- * ../SHA256SUMS "$out/"
echo "Wrote to $out:"
cat "$out/SHA256SUMS"
