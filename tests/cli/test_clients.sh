#!/usr/bin/env bash
# The clients of between: C, C++, CUDA, Python, and the protocol's example. A time is only ever held
# to a lower bound that a sleep guarantees.
source tests/cli/lib.sh

between() { expect "${status:-0}" breakeven between --allow-noise --out run --budget 300ms --json "$@"; }

# race OPTION...: the Python on standard input.
race() {
    cat >bench.py
    between --python "${python:-python3}" --sizes 10,100 "$@" bench.py
}

# needs MODULE: finds an interpreter that has it.
needs() {
    for python in python3 /usr/bin/python3; do
        ! $python -c "import $1" 2>/dev/null || return 0
    done
    skip
}

test_the_examples_run() {
    between --sizes 10,100 -- "$BUILD/examples/sort"
    holds '.alternatives == ["insertion", "qsort"] and .answers_compared and (.ranges | length) > 0'
    expect 2 "$BUILD/examples/sort"
    has err "breakeven between --sizes"
    between --sizes 10,100 -- bash "$ROOT/docs/examples/client.sh"
    holds '.alternatives == ["loop", "by_awk"] and (.answers_compared | not) and all(.measurements[]; .median_ns > 1000)'
    needs numpy
    between --python "$python" --sizes 10,100 "$ROOT/docs/examples/waves.py"
    holds '.answers_compared and ([.measurements[].alternative] | unique | length) == 3'
}

test_c_gets_new_input_and_names_a_wrong_answer_or_a_crash() {
    cat >bench.c <<'C'
#include <breakeven/between.h>
#include <stdlib.h>
typedef struct { uint64_t size, used; double x; } data;
static void *make(const uint64_t *size, uint64_t seed) {
    data *d = malloc(sizeof *d);
    *d = (data){size[0], 0, 1 + rand()};
    return d;
}
static void twice(void *d) {
    if (((data *)d)->used++ && !getenv("REUSE")) exit(7);
    ((data *)d)->x *= 2;
}
static void nearly(void *p) {
    data *d = p;
    twice(d);
    d->x *= d->size < 100 ? 1 + 1e-12 : 1.001;
    if (d->size >= 1000) abort();
}
static double shared;
static be_answer answer(void *d) { return shared = ((data *)d)->x, (be_answer){&shared, 1, BE_ANSWER_DOUBLE}; }
int main(void) {
    static const be_alternative ways[] = {{"nearly", nearly}, {"twice", twice}, {"again", twice}, {0}};
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make, options.teardown = free, options.answer = answer;
    return be_between(ways, &options);
}
C
    build_program bench.c -o bench
    status=1 between --sizes 10,100 -- ./bench
    has err "nearly gives a wrong answer at size 100, if twice is right"
    status=1 between --sizes 10,100,1000 --tolerance 0.01 -- ./bench
    has err "nearly at 1000: it crashed (Aborted)"
    holds '[.measurements[] | select(.size == 1000).alternative] | unique == ["again", "twice"]'
    status=1 between --sizes 10 --cache warm -- ./bench
    has err "exit status 7"
    REUSE=1 between --sizes 10,100 --cache warm --no-check -- ./bench
}

test_cpp_takes_lambdas_with_captures() {
    cat >bench.cpp <<'C'
#include <breakeven/between.hpp>
#include <algorithm>
int main() {
    using data = std::vector<int>;
    const size_t limit = 100;
    return breakeven::between<data>([](const uint64_t *size, uint64_t seed) { data v(size[0], 5); v[1] = int(seed % 4); return v; })
        .add("sort", [](data &v) { std::sort(v.begin(), v.end()); })
        .add("small", [&](data &v) { if (v.size() > limit) throw std::runtime_error("too long"); std::swap(v[0], v[1]); })
        .answer([](data &v) { return be_answer{v.data(), v.size(), BE_ANSWER_INT32}; })
        .run();
}
C
    build_program -std=c++11 -Wall -Wextra -Werror bench.cpp -o bench -lstdc++
    status=1 between --sizes 10,100,1000 -- ./bench
    has err "too long"
    holds '.answers_compared and [.notes[].what] == ["small at 1000"]'
}

test_python_compares_numbers_sequences_and_changed_arguments() {
    local wrong
    race <<'PY'
import os
def setup(n): return list(os.urandom(n))
def in_place(x): print("chatter"); x.sort()
alternatives = {"sorted": sorted, "in place": in_place, "tuple": lambda x: tuple(v * (1 + 1e-12) for v in sorted(x))}
PY
    holds .answers_compared
    for wrong in 'lambda x, k: None' 'lambda x, k: sorted(x)[1:]' 'lambda x, k: x.sort(reverse=len(x) > k)'; do
        status=1 race <<PY
def setup(n): return list(range(n, 0, -1)), 50
alternatives = {"good": lambda x, k: sorted(x), "bad": $wrong}
PY
        has err "bad gives a wrong answer at size 10"
    done
    status=1 race <<'PY'
def setup(n): return [3.0, 1.0, 2.0]
alternatives = {"a": lambda x: x.sort() or {"ok": True}, "b": lambda x: x.reverse() or {"ok": True}}
PY
    has err "2.0 against 1.0 in the changed arguments [0][0]"
    race <<'PY'
def setup(n): return tuple(range(n))
def answer(result): return result % 1000
alternatives = {"a": lambda x: sum(x), "b": lambda x: sum(x) + 1000}
PY
}

test_python_is_not_misled_by_shared_buffers_or_odd_input() {
    status=1 race <<'PY'
out = [0]
def setup(n): return n
alternatives = {"a": lambda n: out.__setitem__(0, n) or out, "b": lambda n: out.__setitem__(0, -n) or out}
PY
    has err "wrong answer"
    race <<'PY'
import threading
class Node: __slots__ = ("next", "value")
def setup(n):
    node = Node()
    node.next, node.value = node, n
    return node, threading.Lock(), object()
alternatives = {"a": lambda node, *_: node.value, "b": lambda node, *_: node.next.value}
PY
    holds .answers_compared
}

test_python_compares_arrays_by_their_type() {
    needs numpy
    local head=$'import numpy\ndef setup(n): return numpy.random.default_rng().random(n)\nalternatives = {"a": numpy.sqrt, "b": lambda x: '
    race <<<"$head numpy.sqrt(x.astype('f4'))}"
    race <<<"$head [v ** 0.5 for v in x]}"
    status=1 race <<<"$head numpy.sqrt(x) * 1.00001}"
    race --tolerance 1e-4 <<<"$head numpy.sqrt(x) * 1.00001}"
    status=1 race <<<"$head numpy.sqrt(x) * numpy.nan}"
    status=1 race <<<"$head numpy.sqrt(x)[:, None]}"
    has err "the shape (10, 1) against (10,)"
}

test_python_failures_have_their_cause() {
    status=1 race <<'PY'
def setup(n): return n
def helper(n): return bytearray(10**15 if n > 50 else 1)[0]
alternatives = {"greedy": lambda n: helper(n), "fine": lambda n: 0, "lazy": lambda n: iter([n])}
PY
    has err "greedy at 100: MemoryError (at bench.py:2 in helper, called from bench.py:3 in <lambda>)"
    has err "lazy at 10: it returns an iterator"
    holds '.ranges[-1].alternative == "fine"'
    status=1 race <<<'def setup(n) return n'
    has err "bench.py: SyntaxError"
    status=1 race <<<'def setup(n): return n'
    has err "it needs a dict"
}

# The spinner's thread and its child count all the time, unless they are stopped.
test_nothing_of_one_alternative_runs_on_anothers_clock() {
    cat >bench.py <<'PY'
import functools, multiprocessing, os, threading, time
def count():
    with open("count", "ab", buffering=0) as file:
        while True: file.write(b"x"); time.sleep(0.0002)
@functools.lru_cache(None)
def start():
    child = multiprocessing.get_context("spawn").Process(target=count, daemon=True)
    child.start()
    print(child.pid, file=open("children", "a"))
    threading.Thread(target=count, daemon=True).start()
def watch(n):
    if os.path.exists("count"):
        before = os.path.getsize("count")
        time.sleep(0.003)
        assert os.path.getsize("count") <= before + 1
def setup(n): return n
alternatives = {"spinner": lambda n: start() or time.sleep(0.01), "watcher": watch}
PY
    between --sizes 10,100 --no-check --budget 2s bench.py
    rm children
    "$BUILD/breakeven" between --sizes 10:1M --out run bench.py >out 2>err &
    soon test -s children
    kill $!
    wait $! || true
    while read -r pid; do is_gone "$pid"; done <children
}

test_python_waits_for_each_library_that_is_loaded() {
    race --no-check <<'PY'
import sys, time
from types import SimpleNamespace as Space
queued = []
def waiter(name): return lambda: time.sleep(0.005) if queued == [name] and queued.pop() else None
def launch(name, module):
    sys.modules[name] = module
    queued[:] = [name]
    return Space(block_until_ready=waiter("jax")) if name == "jax" else None
sys.modules["__main__"].Devices.driver = None
def setup(n): return n
alternatives = {name: lambda n, name=name, module=module: launch(name, module) for name, module in {
    "cupy": Space(cuda=Space(runtime=Space(deviceSynchronize=waiter("cupy")))),
    "torch": Space(cuda=Space(is_initialized=lambda: True, synchronize=waiter("torch"))),
    "numba.cuda": Space(synchronize=waiter("numba.cuda")),
    "jax": Space()}.items()}
PY
    holds '(.measurements | length) >= 8 and all(.measurements[]; .median_ns > 4e6)'
}

test_c_waits_for_a_driver_that_a_call_has_loaded() {
    cat >driver.c <<'C'
#include <unistd.h>
int queued;
int cuCtxGetCurrent(void **context) { return *context = &queued, 0; }
int cuCtxSynchronize(void) { return usleep(queued * 5000), queued = 0; }
C
    cat >bench.c <<'C'
#include <breakeven/between.h>
#include <dlfcn.h>
static void *make(const uint64_t *size, uint64_t seed) { static int data; return &data; }
static void launch(void *data) { *(int *)dlsym(dlopen("./libcuda.so.1", RTLD_NOW), "queued") = 1; }
static void nothing(void *data) {}
int main(void) {
    static const be_alternative ways[] = {{"kernel", launch}, {"nothing", nothing}, {0}};
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make;
    return be_between(ways, &options);
}
C
    cc -shared -fPIC -Wl,-soname,libcuda.so.1 driver.c -o libcuda.so.1
    build_program bench.c -o bench -ldl
    between --sizes 1,2 -- ./bench
    holds '[.measurements[] | select(.alternative == "kernel").median_ns] | length >= 2 and min > 4e6'
}

# Each kernel spins for 3 million cycles, which is over a millisecond on any GPU.
test_gpu_work_of_cuda_is_waited_for() {
    need_gpu
    cat >bench.cu <<'C'
#include <breakeven/between.h>
__global__ void spin() { for (long long start = clock64(); clock64() - start < 3000000;); }
static void *make(const uint64_t *, uint64_t) { static int data; return &data; }
int main() {
    const be_alternative ways[] = {{"kernel", [](void *) { spin<<<1, 1>>>(); }}, {"nothing", [](void *) {}}, {}};
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make;
    return be_between(ways, &options);
}
C
    ln -s "$BUILD"/libbreakeven.so.0.* libbreakeven.so.0
    "${NVCC:-nvcc}" -arch=native -I"$ROOT/include" bench.cu -o bench -Xlinker "libbreakeven.so.0,-rpath,$PWD"
    between --sizes 1,2 -- ./bench
    holds 'all(.measurements[] | select(.alternative == "kernel"); .median_ns > 1e6) and .start_up[0].first_call_ns > 1e7'
}

# waited_for MODULE: its function `launch`, on standard input, takes over a millisecond on the GPU.
waited_for() {
    need_gpu
    needs "$1"
    { cat && printf '%s\n' 'def setup(n): return n' 'alternatives = {"gpu": launch, "cpu": lambda n: n}'; } | race --no-check
    holds '[.measurements[] | select(.alternative == "gpu").median_ns] | length >= 2 and min > 1e6'
    holds '.start_up[0].first_call_ns > 1e7'
}

test_gpu_work_of_cupy_is_waited_for() {
    waited_for cupy <<'PY'
import cupy
spin = cupy.RawKernel('extern "C" __global__ void spin() { for (long long s = clock64(); clock64() - s < 3000000;); }', "spin")
def launch(n): spin((1,), (1,), ())
PY
}

test_gpu_work_of_torch_is_waited_for() {
    waited_for torch <<'PY'
def launch(n):
    import torch
    torch.zeros(1, device="cuda")
    torch.cuda._sleep(3000000)
PY
}

test_gpu_work_of_jax_is_waited_for() {
    XLA_PYTHON_CLIENT_PREALLOCATE=false waited_for jax <<'PY'
import jax
@jax.jit
def square(n):
    x = jax.numpy.sin(n + jax.numpy.arange(2.0**26).reshape(8192, 8192))
    return x @ x
def launch(n): return {"result": square(n)}
PY
}

test_gpu_work_of_numba_is_waited_for() {
    waited_for numba.cuda <<'PY'
import functools
from numba import cuda
@functools.cache
def buffers(): return cuda.pinned_array(1 << 24), cuda.device_array(1 << 24), cuda.stream()
def launch(n):
    host, device, stream = buffers()
    device.copy_to_device(host, stream=stream)
PY
}

run_tests
