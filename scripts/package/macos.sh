# shellcheck shell=bash disable=SC2154 # scripts/package.sh sets the variables.
# Railbird.app and railbird-tabletop in a zip, for the kind of Mac that builds them. Needs Xcode's tools and cmake.

# Homebrew's OpenCV would bring in other libraries, and runs only on the macOS that it was built for.
macos_opencv_version=4.12.0
oldest_macos=13.0

write_info_plist() {
    cat <<PLIST
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>CFBundleName</key> <string>Railbird</string>
  <key>CFBundleIdentifier</key> <string>app.railbird.hud</string>
  <key>CFBundleExecutable</key> <string>railbird</string>
  <key>CFBundleIconFile</key> <string>railbird.icns</string>
  <key>CFBundlePackageType</key> <string>APPL</string>
  <key>CFBundleShortVersionString</key> <string>$version</string>
  <key>CFBundleVersion</key> <string>$version</string>
  <key>LSMinimumSystemVersion</key> <string>$oldest_macos</string>
  <!-- It has an item in the menu bar, and none in the Dock. -->
  <key>LSUIElement</key> <true/>
  <key>NSHighResolutionCapable</key> <true/>
</dict>
</plist>
PLIST
}

package_macos() {
    [[ $(uname) == Darwin ]] || fail "the package for macOS can only be built on a Mac"
    export MACOSX_DEPLOYMENT_TARGET=$oldest_macos
    local opencv=$cache/opencv-$macos_opencv_version name
    name=railbird-$version-macos-$(uname -m)
    if [[ ! -e $opencv/complete ]]; then
        command -v cmake >/dev/null || fail "cmake is not on PATH"
        git clone --quiet --depth 1 --branch $macos_opencv_version https://github.com/opencv/opencv "$work/opencv"
        build_opencv "$work/opencv" "$opencv" -DWITH_{CAROTENE,KLEIDICV}=OFF
    fi
    OPENCV_INCLUDE_PATHS=$opencv/include OPENCV_LINK_PATHS=$opencv/lib \
        OPENCV_LINK_LIBS=static=opencv_imgproc,static=opencv_core,z \
        cargo build --release --locked --all-features --bins

    local directory=$work/$name app=$work/$name/Railbird.app
    mkdir -p "$app"/Contents/{MacOS,Resources}
    cp "$target/release/railbird" "$app/Contents/MacOS"
    cp "$target/release/railbird-tabletop" "$directory"
    write_info_plist >"$app/Contents/Info.plist"
    sips --setProperty format icns assets/railbird.png --out "$app/Contents/Resources/railbird.icns"
    copy_documents "$directory" "$(rustc --print host-tuple)" "$opencv"/licenses/*
    cp "$directory/NOTICES.txt" "$app/Contents/Resources"
    if otool -L "$app/Contents/MacOS/railbird" "$directory/railbird-tabletop" |
        grep -E '^[[:space:]]' | grep -vE '^[[:space:]]+/(usr/lib|System)/'; then
        fail "these libraries are not part of macOS"
    fi
    # macOS keeps the Screen Recording permission by the signature, for which one with no identity will do.
    codesign --force --sign - "$app" "$directory/railbird-tabletop"
    ditto -c -k --keepParent "$directory" "$dist/$name.zip"
}
