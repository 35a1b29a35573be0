#!/bin/sh
# Builds the release archives for this machine's platform.
#
#   packaging/dist.sh [--profile NAME] [--out FOLDER]
#
# Every program's archive unpacks into the same tack-<version>/, so that kubectl-tack finds the controllers beside it.
set -eu
. "$(dirname "$0")/common.sh"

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

platform=$(rustc -vV | sed -n 's/^host: //p')
[ -n "$platform" ] || fail "rustc is missing: install it with rustup"

"${CARGO:-cargo}" build --workspace --locked --profile "$profile"
"$(built tack-generate)" check || fail "generated files are out of date: run make generate"

make_work_folder
stage=$work/tack-$version
mkdir "$work/archives"

# Packs the folder $1 of $work as the archive $2, and removes the folder.
pack() {
    cp LICENSE NOTICE "$work/$1/"
    COPYFILE_DISABLE=1 tar -czf "$work/archives/$2" -C "$work" "$1"
    rm -r "${work:?}/$1"
}

# Stages the named programs, with the notices of what they are built from.
stage_programs() {
    mkdir -p "$stage/bin"
    for program; do
        cp "$(built "$program")" "$stage/bin/"
    done
    python3 packaging/notices.py "$@" >"$stage/THIRD-PARTY-NOTICES.$1"
}

# Packs the program $1 with whatever else is staged.
pack_program() {
    stage_programs "$1"
    pack "tack-$version" "$1-$version-$platform.tar.gz"
}

# Packs the folder $1 as the chart $2. In a checkout, charts link to what they share.
pack_chart() {
    cp -RL "$1" "$work/$2"
    pack "$2" "$2-$version.tgz"
}

for hints in services/*/generator.yaml; do
    folder=$(dirname "$hints")
    service=$(basename "$folder")
    mkdir -p "$stage/crds" "$stage/iam-policies"
    cp -R "crds/$service" crds/common "$stage/crds/"
    cp "$folder/iam-policy.json" "$stage/iam-policies/$service.json"
    pack_program "tack-$service-controller"
    pack_chart "$folder/chart" "$service-chart"
done
pack_chart charts/tack tack
pack_program tack-generate
pack_program kubectl-tack

# The plugin runs tack-<service>-controller. These are scripts, because krew refuses an archive that holds links.
stage_programs tack-controller kubectl-tack
for hints in services/*/generator.yaml; do
    service=$(basename "$(dirname "$hints")")
    cat >"$stage/bin/tack-$service-controller" <<SCRIPT
#!/bin/sh
TACK_SERVICE=$service exec "\${0%/*}/tack-controller" "\$@"
SCRIPT
    chmod +x "$stage/bin/tack-$service-controller"
done
pack "tack-$version" "tack-$version-$platform.tar.gz"

mkdir "$stage"
cp -R crds packaging/argocd-health.lua packaging/prometheus-alerts.yaml "$stage/"
pack "tack-$version" "tack-manifests-$version.tar.gz"

cd "$work/archives"
if command -v sha256sum >/dev/null; then sha256sum -- *; else shasum -a 256 -- *; fi >../SHA256SUMS
mv -- * ../SHA256SUMS "$out/"
echo "Wrote to $out:"
cat "$out/SHA256SUMS"
