#!/bin/sh
# Builds a controller program, and fills a folder with all that the image holds. Runs on Debian and Ubuntu.
#
#   packaging/rootfs.sh [--profile NAME] [--service NAME] FOLDER
#
# Without a service, the program holds every controller.
set -eu
. "$(dirname "$0")/common.sh"

service=
while [ $# -gt 1 ]; do
    case $1 in
    --profile) profile=$2 ;;
    --service) service=$2 ;;
    *) fail "unknown argument $1" ;;
    esac
    shift 2
done
[ $# -eq 1 ] || fail "usage: rootfs.sh [--profile NAME] [--service NAME] FOLDER"
[ -z "$service" ] || [ -f "$root/services/$service/generator.yaml" ] || fail "there is no service $service in services/"
# Not the host's own bundle, which may hold roots that only its owner trusts.
roots=/usr/share/ca-certificates/mozilla
[ -d $roots ] || fail "$roots is missing: use Debian or Ubuntu with ca-certificates, or docker build"
umask 022
mkdir -p -- "$1"
out=$(cd -- "$1" && pwd)
cd "$root"

program=tack${service:+-$service}-controller
cargo build --workspace --locked --profile "$profile" --bin "$program"
# Charts, ACK's included, run ./bin/controller.
install -D "$(built "$program")" "$out/bin/controller"

# The C library is linked dynamically, so that it can be replaced, as its licence asks.
for library in $(ldd "$out/bin/controller" | grep -o '/[^ ]*'); do
    install -D "$library" "$out$library"
done
mkdir -p "$out/etc/ssl/certs" "$out/usr/share/doc/tack" "$out/usr/share/common-licenses"
cat $roots/*.crt >"$out/etc/ssl/certs/ca-certificates.crt"
echo 'hosts: files dns' >"$out/etc/nsswitch.conf"

install -m 644 LICENSE NOTICE "$out/usr/share/doc/tack/"
python3 packaging/notices.py "$program" >"$out/usr/share/doc/tack/THIRD-PARTY-NOTICES"
for package in libc6 libgcc-s1 ca-certificates; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$out/usr/share/doc/$package/copyright"
done
# Those copyright files refer to these.
for licence in LGPL-2.1 GPL-2 GPL-3 MPL-2.0; do
    install -m 644 /usr/share/common-licenses/$licence "$out/usr/share/common-licenses/"
done
