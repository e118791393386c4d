#!/usr/bin/env bash
# Installing what is missing, against stand-ins for apt-get and sudo; and rebuilding.
source tests/cli/lib.sh

stand_ins() {
    mkdir bin
    printf '#!/bin/sh\necho "$*" >>apt.log\n' >bin/apt-get
    printf '#!/bin/sh\necho "$*" >>sudo.log\nexec "$@"\n' >bin/sudo
    printf '#!/bin/sh\necho %s\n' "$1" >bin/id
    printf '#!/bin/sh\ngrep -qs jansson apt.log || ! echo "$*" | grep -q jansson\n' >bin/pkg-config
    chmod +x bin/*
    export PATH=$PWD/bin:$PATH PKG_CONFIG=pkg-config NO_INSTALL=0
}

test_missing_packages_are_installed_through_sudo() {
    stand_ins 1000
    expect 0 "$ROOT/scripts/install-packages" build
    has err "sudo apt-get install -y --no-install-recommends libjansson-dev"
    has sudo.log "libjansson-dev"
    has apt.log "install -y --no-install-recommends libjansson-dev"
}

test_root_needs_no_sudo() {
    stand_ins 0
    expect 0 "$ROOT/scripts/install-packages" build
    [[ -s apt.log && ! -e sudo.log ]]
}

test_no_install_and_plain_make_only_print() {
    stand_ins 1000
    NO_INSTALL=1 expect 1 "$ROOT/scripts/install-packages" build
    has err "libjansson-dev"
    ln -s "$ROOT"/{Makefile,mk,scripts,src,include,kernels,experiments,plots,tests,docs} .
    MAKEFLAGS='' expect 2 make -j2 -k CUDA=0 BUILD=build all build/cuda.flags
    [[ $(grep -c libjansson-dev err) == 1 ]]
    [[ ! -e apt.log ]]
}

test_rebuilds_follow_headers_and_flags() {
    cp -r "$ROOT"/{Makefile,mk,scripts,src,include} .
    build() { MAKEFLAGS='' expect 0 make CUDA=0 BUILD=build build/src/base/text.c.o "$@"; }
    build CFLAGS=-O1
    build CFLAGS=-O1
    lacks out "cc "
    build CFLAGS=-O1 --what-if=include/breakeven/error.h
    has out "cc "
    build CFLAGS=-O0
    has out "cc "
}

test_the_libraries_export_what_the_headers_declare() {
    cat "$ROOT"/include/breakeven/*.h | grep -v '^typedef' | grep -oE '^[a-z].*\bbe_[a-z_]+\(' | grep -oE 'be_[a-z_]+\(' |
        tr -d '(' | sort >declared
    for library in "$BUILD"/libbreakeven{,-gpu}; do
        diff declared <(nm -gD --defined-only -j "$library".so.*.*.* | grep -v '^_' | sort)
        diff declared <(nm -g --defined-only -j "$library.a" | grep -vE '^$|:$' | sort)
        nm -u -j "$library.a" >needed
        has needed pthread_create
        [[ -z $(grep -xE 'alarm|signal|sigaction|fork|_?exit|abort|f?puts|printf' needed || true) ]]
    done
}

test_a_cpu_program_links_no_cuda_and_is_told_what_to_link() {
    nm "$BUILD/libbreakeven.a" >symbols
    for word in cuda be_pipeline; do lacks symbols $word; done
    sed 's/options.tuning = .*/options.executor = "gpu", status = BE_OK;/; s/system(".*")/0/' "$ROOT/docs/examples/heat.c" >heat.c
    build_program heat.c -o heat
    expect 1 ./heat
    has err "link libbreakeven-gpu"
}

test_lint_holds_the_layers() {
    cp -r "$ROOT"/{src,experiments,kernels,include} .
    expect 0 "$ROOT/mk/check-layers"
    echo '#include "report/html/page.h"' >>src/compare/digest.c
    echo '#include "subjects/workload/race.h"' >>experiments/threads/present.c
    echo 'const char *name = "hybrid";' >>src/subjects/workload/tune.c
    expect 1 "$ROOT/mk/check-layers"
    for words in "points up" "presenting never measures" "spells out an executor"; do has err "$words"; done
}

test_the_build_suits_the_card_to_the_toolkit() {
    mkdir bin
    printf '#!/bin/sh\necho sm_75 sm_80 sm_90\n' >bin/nvcc
    printf '#!/bin/sh\ncat cards\n' >bin/nvidia-smi
    chmod +x bin/*
    export PATH=$PWD/bin:$PATH
    for case in "=all-major" "9.0 8.0=80 90" "7.0 9.0=90" "12.0=all-major"; do
        tr ' ' '\n' <<<"${case%=*}" >cards
        [[ $("$ROOT/mk/cuda-arch" nvcc) == "${case#*=}" ]]
    done
    echo 7.0 >cards
    cp -r "$ROOT"/{Makefile,mk,scripts,src,include} .
    MAKEFLAGS='' expect 0 env -u CUDA -u CUDA_ARCH make BUILD=build build/src/runtime/gpu/gpu.c.o
    has err "the GPU is sm_70 and this CUDA toolkit starts at sm_75"
    has build/src/runtime/gpu/gpu.c.o "the GPU is sm_70"
    lacks build/c.flags BE_CUDA
}

test_the_man_page_and_completion_know_every_option() {
    source "$ROOT/scripts/completion.bash"
    completed() {
        COMP_WORDS=(breakeven "$@") COMP_CWORD=$#
        _breakeven "$BUILD/breakeven" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
    }
    [[ $(completed co) == compare && $(completed sweep --res) == --resume && $(completed run red) == reduce ]]
    [[ $(completed run reduce --executor gpu-) == "gpu-resident gpu-cold" && $(completed experiments two) == two-determinants ]]
    "$ROOT/mk/man-page" "$BUILD/breakeven" | sed 's/\\-/-/g' | grep '^\.\(SS\|B\) ' >page
    for command in $(completed ""); do
        for word in "$command" $(completed "$command" --); do has page "$word"; done
    done
}

run_tests
