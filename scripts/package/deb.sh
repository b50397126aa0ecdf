# shellcheck shell=bash disable=SC2154 # scripts/package.sh sets the variables.
# The .deb, for the release of Debian or Ubuntu that builds it.

# write_completions SHELL FILE
write_completions() {
    mkdir -p "$(dirname "$2")"
    "$target/release/railbird" completions "$1" >"$2"
}

# list_dependencies PROGRAM...: the packages of the libraries that they link, and of those that they load later.
list_dependencies() {
    local linked
    # dpkg-shlibdeps insists on a source package, even an empty one.
    mkdir "$work/debian" && touch "$work/debian/control"
    linked=$(cd "$work" && dpkg-shlibdeps -O "$@") || fail "cannot work out the dependencies"
    echo "${linked#shlibs:Depends=}, $(list_packages run | xargs | sed 's/ /, /g')"
}

package_deb() {
    prepare_build deb
    cargo build --release --locked --all-features --bins
    local root=$work/root share=$work/root/usr/share program depends
    for program in "${programs[@]}"; do install -D --strip "$target/release/$program" "$root/usr/bin/$program"; done
    install -D --mode 644 assets/railbird.desktop "$share/applications/railbird.desktop"
    install -D --mode 644 assets/railbird.svg "$share/icons/hicolor/scalable/apps/railbird.svg"
    install -D --mode 644 assets/railbird.png "$share/icons/hicolor/256x256/apps/railbird.png"
    write_completions bash "$share/bash-completion/completions/railbird"
    write_completions fish "$share/fish/vendor_completions.d/railbird.fish"
    write_completions zsh "$share/zsh/vendor-completions/_railbird"
    copy_documents "$share/doc/railbird" "$(rustc --print host-tuple)" /usr/share/doc/libopencv-core-dev/copyright
    cat LICENSE-MIT LICENSE-APACHE >"$share/doc/railbird/copyright"
    chmod -R u=rwX,go=rX "$root"
    mkdir "$root/DEBIAN"
    depends=$(list_dependencies "$root"/usr/bin/*)
    cat >"$root/DEBIAN/control" <<CONTROL
Package: railbird
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The Railbird contributors
Section: games
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: $depends
Suggests: stockfish
Description: poker HUD that reads the table from the screen
 Railbird runs beside the poker client and draws cards, pot, equity and the
 opponents' statistics over each table. What it cannot read, it marks as unread.
 railbird-tabletop reads chess and Qwirkle boards from photos.
CONTROL
    dpkg-deb --root-owner-group --build "$root" "$dist"
}
