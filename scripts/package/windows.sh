# shellcheck shell=bash disable=SC2154 # scripts/package.sh sets the variables.
# The two Windows programs and their zip, built on Debian or Ubuntu with MinGW.

windows_target=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32
windows_opencv=$cache/opencv-windows

# The C++ runtime and its threads go into the program. The linker reads each archive once, so some come twice.
windows_link_arguments=(-static '-Wl,-Bstatic' -lstdc++ -lwinpthread -lmingwex -lmsvcrt -lkernel32
    '-Wl,-u,__emutls_get_address' -lgcc_eh -lwinpthread -lmsvcrt -lkernel32)

# Sets `windows_cargo` to a `cargo rustc` that has the standard library for Windows.
find_windows_rust() {
    if ! command -v micromamba >/dev/null; then
        rustup target add $windows_target || fail "rustup cannot add $windows_target, and there is no micromamba"
        windows_cargo=(cargo rustc)
        return
    fi
    # conda-forge has no standard library for this target, but has the source to build one from.
    if [[ ! -e $cache/rust/complete ]]; then
        rm -rf "$cache/rust"
        micromamba create --yes --quiet --prefix "$cache/rust" --channel conda-forge {rust,rust-src}=1.94.0
        touch "$cache/rust/complete"
    fi
    windows_cargo=(env "PATH=$cache/rust/bin:$PATH" RUSTC_BOOTSTRAP=1 cargo rustc '-Zbuild-std=std,panic_unwind')
}

prepare_windows_opencv() {
    [[ -e $windows_opencv/complete ]] && return
    fetch_debian_opencv "$work/opencv"
    build_opencv "$work/opencv" "$windows_opencv" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_C_COMPILER=$mingw-gcc-posix -DCMAKE_CXX_COMPILER=$mingw-g++-posix \
        -DCMAKE_RC_COMPILER=$mingw-windres -DCMAKE_FIND_ROOT_PATH=/usr/$mingw \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCPU_DISPATCH=AVX2
}

# build_exe PROGRAM RESOURCES
build_exe() {
    local module libraries='' argument options=(-C strip=symbols)
    for module in imgproc core; do
        module=$(basename "$windows_opencv/lib/libopencv_$module"*.a .a)
        libraries+=static=${module#lib},
    done
    for argument in "$2" "${windows_link_arguments[@]}"; do options+=(-C "link-arg=$argument"); done
    # The directory of its own keeps this compiler's build scripts apart from those of the Linux build.
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$mingw-g++-posix \
        CC_x86_64_pc_windows_gnu=$mingw-gcc-posix CXX_x86_64_pc_windows_gnu=$mingw-g++-posix \
        CXXSTDLIB_x86_64_pc_windows_gnu='' OPENCV_INCLUDE_PATHS=$windows_opencv/include \
        OPENCV_LINK_PATHS=$windows_opencv/lib,/usr/$mingw/lib OPENCV_LINK_LIBS=${libraries}static=z \
        "${windows_cargo[@]}" --release --locked --features tabletop --bin "$1" \
        --target $windows_target --target-dir "$target/windows" -- "${options[@]}"
    cp "$target/windows/$windows_target/release/$1.exe" "$dist"
}

# write_manifest [SETTING]
write_manifest() {
    local settings=http://schemas.microsoft.com/SMI
    cat <<MANIFEST
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security><requestedPrivileges><requestedExecutionLevel level="asInvoker"/></requestedPrivileges></security>
  </trustInfo>
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <dpiAwareness xmlns="$settings/2016/WindowsSettings">PerMonitorV2</dpiAwareness>
      <longPathAware xmlns="$settings/2016/WindowsSettings">true</longPathAware>
      <activeCodePage xmlns="$settings/2019/WindowsSettings">UTF-8</activeCodePage>
      ${1:-}
    </windowsSettings>
  </application>
</assembly>
MANIFEST
}

# build_resources PROGRAM DESCRIPTION [MANIFEST_SETTING]: the icon, version and manifest, as $resources/PROGRAM.o.
build_resources() {
    local numbers=${version%%[-+]*}
    mkdir -p "$resources"
    convert assets/railbird.png -define icon:auto-resize=256,64,48,32,24,16 "$work/railbird.ico"
    write_manifest "${3:-}" >"$work/manifest.xml"
    (cd "$work" && $mingw-windres --preprocessor cat --output-format coff --output "$resources/$1.o") <<RESOURCES
1 ICON "railbird.ico"
1 24 "manifest.xml"
1 VERSIONINFO
FILEVERSION ${numbers//./,},0
PRODUCTVERSION ${numbers//./,},0
FILEOS 4
FILETYPE 1
BEGIN
  BLOCK "StringFileInfo" BEGIN BLOCK "040904B0" BEGIN
    VALUE "FileDescription", "$2"
    VALUE "FileVersion", "$version"
    VALUE "LegalCopyright", "MIT OR Apache-2.0"
    VALUE "OriginalFilename", "$1.exe"
    VALUE "ProductName", "Railbird"
    VALUE "ProductVersion", "$version"
  END END
  BLOCK "VarFileInfo" BEGIN VALUE "Translation", 0x409, 1200 END
END
RESOURCES
}

# Each DLL that MinGW ships has a file under its prefix or its compiler's. Windows' own have none.
refuse_foreign_dlls() {
    local dll
    for dll in $($mingw-objdump --private-headers "$1" | sed -n 's/^\tDLL Name: //p'); do
        [[ -z $(find /usr/$mingw /usr/lib/gcc/$mingw -iname "$dll") ]] || fail "${1##*/} needs $dll"
    done
}

build_windows_programs() {
    install_packages windows
    find_windows_rust
    prepare_windows_opencv
    local resources=$target/windows/resources program
    # With this, a double click opens no console from Windows 11 24H2.
    build_resources railbird Railbird \
        '<consoleAllocationPolicy xmlns="http://schemas.microsoft.com/SMI/2024/WindowsSettings">detached</consoleAllocationPolicy>'
    build_resources railbird-tabletop "Railbird Tabletop"
    for program in "${programs[@]}"; do
        # Cargo links again only if an argument changes, so the file is named after its contents.
        local object
        object=$resources/$(sha256sum <"$resources/$program.o" | cut -c -16).o
        mv "$resources/$program.o" "$object"
        build_exe "$program" "$object"
        refuse_foreign_dlls "$dist/$program.exe"
    done
}

package_windows() {
    [[ $(uname) == Linux ]] || fail "the package for Windows is built on Debian or Ubuntu, as under WSL"
    build_windows_programs
    local name=railbird-$version-windows-x86_64
    copy_documents "$work/$name" $windows_target "$windows_opencv"/licenses/* \
        /usr/share/doc/{libz-mingw-w64,mingw-w64-common,gcc-mingw-w64-base}/copyright
    cp "$dist"/railbird{,-tabletop}.exe "$work/$name"
    # For whoever is given a program without the zip.
    cp "$work/$name/NOTICES.txt" "$dist/NOTICES-windows.txt"
    rm -f "$dist/$name.zip"
    (cd "$work" && zip --quiet --recurse-paths "$dist/$name.zip" "$name")
}
