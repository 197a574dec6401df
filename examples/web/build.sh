# Sourced by the scripts that build and check the pages.

web=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$web/../.." && pwd)
source "$root/cmake/packages.sh"

# Installs the packages of package-lock.json in node_modules, unless they are there.
install_node_packages() {
    command -v npm >/dev/null || require_packages npm
    if ! cmp -s "$web/package-lock.json" "$web/node_modules/.installed"; then
        (cd "$web" && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund >&2)
        cp "$web/package-lock.json" "$web/node_modules/.installed"
    fi
}

# is_up_to_date OBJECT: whether it is newer than this script and all that it was compiled from.
is_up_to_date() {
    [[ -f $1 && -f $1.d && $1 -nt $web/build.sh ]] || return 1
    local file
    # Without -r, read joins the lines of Make's syntax, and keeps an escaped space in its name.
    local -a files
    read -a files <"$1.d"
    for file in "${files[@]:1}"; do
        [[ -e $file && ! $file -nt $1 ]] || return 1
    done
}

# compile_library OUT FUNCTIONS FILE.cpp... [FLAG...]: writes OUT/library.js, a module with the
# WebAssembly inside it. FUNCTIONS are the C functions to export, with commas between them.
compile_library() {
    local out=$1 functions=$2 argument object sources=() objects=() is_linked=true
    # Emscripten's -Os alone inlines nothing.
    local flags=(-Os -finline-functions -fwasm-exceptions)
    for argument in "${@:3}"; do
        if [[ $argument == *.cpp ]]; then sources+=("$argument"); else flags+=("$argument"); fi
    done
    require_packages emscripten libeigen3-dev libboost-dev
    # The system's own include folder would shadow Emscripten's C library, so Boost gets its own.
    mkdir -p "$out/include"
    ln -sfn "${BOOST_INCLUDE_DIR:-/usr/include}/boost" "$out/include/boost"

    for argument in "${sources[@]}"; do
        object=$out/$(basename "$argument" .cpp).o
        objects+=("$object")
        if ! is_up_to_date "$object"; then
            echo "Compiling ${argument#"$root/"} to WebAssembly ..." >&2
            em++ -std=c++20 -DNDEBUG "${flags[@]}" -I"$root/include" -isystem "$out/include" \
                -isystem "${EIGEN_INCLUDE_DIR:-/usr/include/eigen3}" \
                -MMD -MT object -MF "$object.d" -c "$argument" -o "$object"
        fi
        [[ $out/library.js -nt $object ]] || is_linked=false
    done
    [[ $is_linked == false || $0 -nt $out/library.js ]] || return 0
    # At -O1 the link skips Binaryen's optimiser, which takes long and gains little.
    NODE_PATH=/usr/share/nodejs em++ "${flags[@]}" -O1 "${objects[@]}" -o "$out/library.js" \
        -Wl,--strip-all -sSINGLE_FILE -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 \
        -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sASSERTIONS=0 \
        -sEXPORTED_RUNTIME_METHODS=ccall,UTF8ToString,stringToUTF8,lengthBytesUTF8 \
        -sEXPORTED_FUNCTIONS="_malloc,_free,_${functions//,/,_}"
}

# pack_page PAGE.html OUT: writes OUT/index.html, with all that the page needs inside it.
pack_page() {
    install_node_packages
    node "$web/pack.js" "$1" "$2"
}
