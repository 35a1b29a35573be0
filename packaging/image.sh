#!/bin/sh
# Builds the image for this machine's architecture as an OCI archive, with no registry and no daemon.
#
#   packaging/image.sh [--profile NAME] [--service NAME] [--out FOLDER]
set -eu
. "$(dirname "$0")/common.sh"

service=
out=$root/dist
while [ $# -gt 0 ]; do
    case $1 in
    --profile) profile=${2:?--profile needs the name of a cargo profile} ;;
    --service) service=${2?--service needs the name of a service} ;;
    --out) out=${2:?--out needs a folder} ;;
    *) fail "unknown argument $1; usage: image.sh [--profile NAME] [--service NAME] [--out FOLDER]" ;;
    esac
    shift 2
done
command -v buildah >/dev/null || fail "buildah is missing: apt-get install buildah"
mkdir -p -- "$out"
make_work_folder

"$root/packaging/rootfs.sh" --profile "$profile" --service "$service" "$work/build/rootfs"

# A store of its own leaves the user's images alone, and vfs needs no privileges.
private_buildah() {
    buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"
}
name=tack${service:+-$service-controller}
private_buildah build --quiet --pull-never --build-context "build=$work/build" --file "$root/packaging/Dockerfile" \
    --build-arg "SERVICE=$service" --identity-label=false --label "org.opencontainers.image.version=$version" \
    --timestamp 0 --tag "$name:$version" "$work/build" >/dev/null
private_buildah push --quiet --compression-format gzip "$name:$version" "oci-archive:$work/image.tar:$name:$version"

archive=$out/$name-$version-$(dpkg --print-architecture).oci.tar
mv -- "$work/image.tar" "$archive"
echo "Wrote $archive"
