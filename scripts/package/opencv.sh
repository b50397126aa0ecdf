# shellcheck shell=bash
# A static OpenCV with only the two modules that Railbird calls, for the packages that must need no library.

# fetch_debian_opencv DIRECTORY: unpacks the source of this distribution's OpenCV, which the Linux build links too.
fetch_debian_opencv() {
    local state=$1.apt
    rm -rf "$1" "$state"
    mkdir -p "$1" "$state"/{sources,lists/partial}
    # Source packages are switched off on most machines, so apt gets a list and a state of its own.
    local list
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
        [[ ! -e $list ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"$state/sources/${list##*/}"
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources"
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o APT::Sandbox::User="$(id -un)")
    { "${apt[@]}" update && (cd "$state" && "${apt[@]}" source --download-only opencv); } ||
        fail "could not download the source of OpenCV"
    tar -xf "$state"/opencv_*.orig.tar.* -C "$1" --strip-components 1
    rm -r "$state"
}

# build_opencv SOURCE PREFIX [CMAKE_OPTION...]
build_opencv() {
    local source=$1 prefix=$2 off=() name
    shift 2
    for name in WITH_{1394,ADE,DIRECTX,DSHOW,EIGEN,FFMPEG,GSTREAMER,GTK,IPP,ITT,JASPER,JPEG,LAPACK,MSMF} \
        WITH_{OPENCL,OPENEXR,OPENJPEG,PNG,PROTOBUF,QUIRC,TIFF,VTK,WEBP,WIN32UI} \
        BUILD_{DOCS,EXAMPLES,JAVA,PERF_TESTS,SHARED_LIBS,TESTS,ZLIB,opencv_apps}; do
        off+=("-D$name=OFF")
    done
    cmake -S "$source" -B "$source/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DBUILD_LIST=core,imgproc -DOPENCV_INCLUDE_INSTALL_PATH=include -DOPENCV_LIB_ARCHIVE_INSTALL_PATH=lib \
        -DOPENCV_LICENSES_INSTALL_PATH=licenses "${off[@]}" "$@"
    cmake --build "$source/build" --parallel "${CARGO_BUILD_JOBS:-$(getconf _NPROCESSORS_ONLN)}" --target install
    mkdir -p "$prefix/licenses"
    local file
    for file in LICENSE COPYRIGHT; do cp "$source/$file" "$prefix/licenses/OpenCV-$file"; done
    touch "$prefix/complete"
}
