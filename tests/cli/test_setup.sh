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
    MAKEFLAGS='' expect 2 make CUDA=0 BUILD=build
    has err "libjansson-dev"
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
    diff declared <(nm -gD --defined-only -j "$BUILD"/libbreakeven.so.*.*.* | grep -v '^_' | sort)
    diff declared <(nm -g --defined-only -j "$BUILD/libbreakeven.a" | grep -vE '^$|:$' | sort)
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
    sed 's/\\-/-/g' "$ROOT/docs/breakeven.1" >page
    for command in $(completed ""); do
        for word in "$command" $(completed "$command" --); do has page "$word"; done
    done
}

run_tests
