# shellcheck shell=bash
# Shared by the other scripts: moves to the project's root and installs what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# need_packages NAME...: installs the Debian or Ubuntu packages that are absent, saying so first.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; see that the equivalents of these are installed: $*" >&2
        return
    fi
    local name missing=() sudo=()
    for name in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] ||
            missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        sudo=(sudo)
    fi
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# need_promtool: unpacks it without installing its package, which would start a server.
need_promtool() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cloche/promtool
    command -v promtool >/dev/null && return
    if [[ ! -x $prefix/usr/bin/promtool ]] && command -v apt-get >/dev/null; then
        echo "Unpacking promtool into $prefix" >&2
        mkdir -p "$prefix"
        (
            cd "$prefix"
            download() { apt-get -qq download promtool || apt-get -qq download prometheus; }
            download 2>/dev/null || { ((EUID == 0)) && apt-get -qq update && download; }
            dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/promtool
            rm ./*.deb
        ) >&2
    fi
    PATH=$PATH:$prefix/usr/bin
}

# need_conda_program PROGRAM PACKAGE: puts on PATH a program that Debian 12 does not package.
need_conda_program() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cloche/${2//=/-}
    command -v "$1" >/dev/null && return
    if [[ ! -x $prefix/bin/$1 ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Install $1, or micromamba so that this script can take it from conda-forge." >&2
            return 1
        fi
        echo "Installing $2 from conda-forge into $prefix" >&2
        if ! micromamba create -y -q -p "$prefix" -c conda-forge "$2" >&2; then
            echo "micromamba could not install $2." >&2
            return 1
        fi
    fi
    PATH=$PATH:$prefix/bin
}

# need_python_311: the VM's tests compare it with that version, and are skipped if there is none.
need_python_311() {
    need_packages python3
    if [[ -x /usr/bin/python3.11 ]]; then
        need_packages libpython3.11-testsuite
    elif ! need_conda_program python3.11 python=3.11.2; then
        echo "Without it, the tests that compare the VM with Python 3.11 are skipped." >&2
    fi
}

# need_npm_packages FOLDER: installs there exactly what its package-lock.json pins.
need_npm_packages() {
    [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
    command -v npm >/dev/null || need_packages npm
    echo "Installing the packages of $1/package-lock.json" >&2
    npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund >&2
}
