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

run_tests
