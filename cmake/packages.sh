# Sourced by quickstart and by CI.

build_packages=(g++ cmake ninja-build libeigen3-dev libboost-dev)
test_packages=(libcli11-dev doctest-dev git libspectra-dev libsuitesparse-dev libmetis-dev pkg-config)

# require_packages NAME...: on Debian and its kin, installs those that are missing and says so.
# Elsewhere it only names them, since they may well be there under other names.
require_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed for you." >&2
        echo "If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt-get: ${missing[*]}" >&2
    # One unreachable source fails the update, and need not stop the install.
    "${as_root[@]}" apt-get update -qq >&2 || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=900 "${missing[@]}" >/dev/null; then
        echo "That failed. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
}
