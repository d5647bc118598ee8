# The Debian packages that quadfx needs, and how to install them. Other scripts source this.

build_packages=(g++ libc6-dev)
driver_packages=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libgles2)
window_packages=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1)
test_packages=(xvfb xauth xdotool x11-apps openbox weston love chromium time)

need_packages() {
    command -v apt-get >/dev/null || return 0
    local missing=() sudo=() package
    for package in "$@"; do
        dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -q >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}" >&2
}
