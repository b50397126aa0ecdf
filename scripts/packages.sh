# shellcheck shell=bash
# The Debian and Ubuntu packages that Railbird needs, by purpose. The other scripts source this.

# list_packages PURPOSE...
list_packages() {
    local purpose
    for purpose; do
        case $purpose in
        build)
            echo g++ pkg-config clang libclang-dev libopencv-dev
            echo libpipewire-0.3-dev libxcb1-dev libwayland-dev libegl-dev libgbm-dev
            ;;
        # winit loads these at run time, so no tool finds them in the binary.
        run) echo libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 ;;
        test)
            echo xvfb openbox picom xdotool dbus stockfish python3-pip
            # Ubuntu has both browsers only as snaps. Any Firefox will do, and any Chrome with its
            # chromedriver on PATH.
            command -v firefox >/dev/null || grep -qsx ID=ubuntu /etc/os-release || echo firefox-esr
            command -v chromedriver >/dev/null || grep -qsx ID=ubuntu /etc/os-release ||
                echo chromium chromium-driver
            ;;
        lint)
            echo shellcheck
            command -v npm >/dev/null || echo nodejs npm
            ;;
        deb) echo dpkg-dev ;;
        windows) echo g++ clang libclang-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev cmake make xz-utils imagemagick zip ;;
        wine) echo wine wine64 xvfb openbox picom xdotool imagemagick gcc-mingw-w64-x86-64-posix ;;
        esac
    done
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# install_packages PURPOSE...: installs what is missing, and leaves standard output to the caller.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; docs/players/install.md says what must be installed." >&2
        return
    fi
    local name missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
    for name in $(list_packages "$@"); do is_installed "$name" || missing+=("$name"); done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One broken third-party source fails the update, and need not stop the install.
    "${apt[@]}" update -qq >&2 </dev/null || true
    "${apt[@]}" install -y -q --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "could not install ${missing[*]}"
}

# prepare_build [PURPOSE...]: makes this machine ready to build Railbird, or says why it is not.
prepare_build() {
    command -v cargo >/dev/null || fail "cargo is not on PATH; install Rust with rustup"
    # OpenCV's build script occupies one job while it waits for a second, for most of the build.
    export CARGO_BUILD_JOBS=${CARGO_BUILD_JOBS:-$(($(getconf _NPROCESSORS_ONLN) + 1))}
    [[ $(uname) == Linux ]] || return 0
    install_packages build "$@"
    # With older headers, one of xcap's dependencies fails minutes into the build.
    pkg-config --atleast-version 0.3.65 libpipewire-0.3 ||
        fail "the build needs the headers of PipeWire 0.3.65 or later, as in Debian 12 and Ubuntu 24.04"
}

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}
