# shellcheck shell=bash
# What build-libraries and build-qt share. Both install into build/windows-libraries/prefix.

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
work=$(realpath -m "$here/../../build/windows-libraries")
prefix=$work/prefix
mkdir -p "$work"/{done,logs} "$prefix"/{licenses,include,lib/pkgconfig}

# step FUNCTION: runs it in a folder of its own, unless it has succeeded as it is now written.
step() {
    local stamp=$work/done/$1 log=$work/logs/$1.txt
    declare -f "$1" | cmp -s - "$stamp" && return
    echo "Building $1 for Windows. The log is $log" >&2
    mkdir -p "$work/$1"
    (
        trap '(($? == 0)) || tail -n 30 "$log" >&3' EXIT
        cd "$work/$1" || exit
        "$1"
    ) 3>&2 >"$log" 2>&1
    declare -f "$1" >"$stamp"
}

# fetch RELEASE PACKAGE: unpacks the source of a Debian package into ./source, and keeps its licences.
fetch() {
    [[ -d source ]] || download "$@"
    "$here/../copy-license" "$prefix/licenses" "$2" "$(dpkg-parsechangelog -l source/debian/changelog -S Version)" \
        source/debian/copyright
}

# apt gets source lists of its own here, so the system's settings stay as they are.
download() {
    local state=$work/apt-$1
    local apt=(apt-get -q -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016  # apt expands these.
    apt-get indextargets --format '$(LABEL) $(REPO_URI)' 'Created-By: Packages' |
        sed -nE "s/^Debian (.*)/deb-src \1 $1 main/p; s/^Debian-Security (.*)/deb-src \1 $1-security main/p" |
        sort -u >"$state/sources.list"
    if [[ ! -s $state/sources.list ]]; then
        echo "apt knows no Debian archive. On Debian, run apt-get update, then try again."
        return 1
    fi
    "${apt[@]}" update
    if ! "${apt[@]}" source --download-only "$2"; then
        echo "warning: the mirror lacks the newest source of $2. Taking the one in $1, without security updates." >&3
        rm -f ./*.dsc
        "${apt[@]}" source --download-only "$2/$1"
    fi
    rm -rf unpacking
    dpkg-source -x ./*.dsc unpacking
    mv unpacking source
}

# cmake_for_windows SOURCE-FOLDER [CMAKE OPTION...]
cmake_for_windows() {
    cmake -S "$1" -B build -G Ninja --toolchain "$here/toolchain.cmake" --install-prefix "$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF "${@:2}"
}

cross_build() {
    cmake_for_windows "$@"
    cmake --build build -- -k 0
    cmake --install build
}
