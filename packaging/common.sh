# What the scripts in this folder share.
# shellcheck shell=sh disable=SC2034

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

root=$(cd "$(dirname "$0")/.." && pwd)
profile=release
version=$(sed -n '/^\[workspace\.package\]/,/^\[/s/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
[ -n "$version" ] || fail "Cargo.toml has no version under [workspace.package]"

# Where cargo puts the program $1, from the repository's root.
built() {
    case $profile in
    dev) echo "${CARGO_TARGET_DIR:-target}/debug/$1" ;;
    *) echo "${CARGO_TARGET_DIR:-target}/$profile/$1" ;;
    esac
}

# Sets $work to a folder that is removed when the script ends.
make_work_folder() {
    work=$(mktemp -d)
    # An image's layers have folders that even their owner may not write to.
    trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
}
