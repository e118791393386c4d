"""The client of `breakeven between` for Python: python3 between.py FILE.

FILE defines setup(size), a dict `alternatives` of names and functions, and optionally
answer(result). docs/protocol.md describes the lines. It needs only the standard library.
"""

from __future__ import annotations

import array
import cmath
import collections
import copy
import ctypes
import functools
import importlib.machinery
import importlib.util
import inspect
import itertools
import numbers
import os
import random
import socket
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

# By the bytes of a floating-point number. Whole numbers must be equal.
TOLERANCES = {2: 1e-1, 4: 1e-3}
USUAL_TOLERANCE = 1e-8


class Mistake(Exception):
    """In the user's file, with no traceback worth showing."""


class Devices:
    """Waits for work that a call has left running on a GPU. It never starts CUDA itself."""

    def __init__(self) -> None:
        self.waits: list[Callable[[], Any]] = []
        self.lazy_results = False

    @functools.cached_property
    def driver(self) -> ctypes.CDLL | None:
        try:
            return ctypes.CDLL("libcuda.so.1")
        except OSError:
            return None

    def cuda_has_started(self) -> bool | None:
        """None if there is no NVIDIA driver to ask."""
        driver = self.driver
        if not driver:
            return None
        count, flags, active = ctypes.c_int(), ctypes.c_uint(), ctypes.c_int()
        driver.cuDeviceGetCount(ctypes.byref(count))
        for device in range(count.value):
            driver.cuDevicePrimaryCtxGetState(device, ctypes.byref(flags), ctypes.byref(active))
            if active.value:
                return True
        return False

    def look(self) -> None:
        """Finds the libraries that are using a GPU by now."""
        torch, cupy, numba = (sys.modules.get(name) for name in ("torch", "cupy", "numba.cuda"))
        waits = [torch.cuda.synchronize] if torch and torch.cuda.is_initialized() else []
        others = [cupy.cuda.runtime.deviceSynchronize] if cupy else []
        others += [numba.synchronize] if numba else []
        started = self.cuda_has_started() if others else False
        waits += [wait for wait in others if started or (started is None and self.works(wait))]
        self.waits = waits

    @staticmethod
    def works(wait: Callable[[], Any]) -> bool:
        try:
            wait()
        except Exception:
            return False
        return True

    def finish(self, value: Any) -> None:
        """JAX is waited for through its arrays, which may come in a tuple or a dict."""
        if hasattr(value, "block_until_ready"):
            self.lazy_results = True
            value.block_until_ready()
        elif "jax" in sys.modules and isinstance(value, (tuple, list, dict)):
            parts = value.values() if isinstance(value, dict) else value
            for part in itertools.takewhile(lambda part: not isinstance(part, (float, int)), parts):
                self.finish(part)

    def wait_for(self, value: Any) -> None:
        self.finish(value)
        for wait in self.waits:
            wait()


def time_results(results: Iterator[Any], devices: Devices) -> int:
    """Each call on a GPU is waited for, as its caller would have to."""
    last: collections.deque[Any] = collections.deque(maxlen=1)
    if devices.waits or devices.lazy_results:
        start = time.perf_counter_ns()
        for result in results:
            devices.wait_for(result)
        return time.perf_counter_ns() - start
    start = time.perf_counter_ns()
    last.extend(results)
    end = time.perf_counter_ns()
    result = last[0] if last else None
    if isinstance(result, (Iterator, Awaitable)):
        kind = "an iterator" if isinstance(result, Iterator) else "something to await"
        raise Mistake(f"it returns {kind}, whose work would not be timed; return the result")
    devices.look()
    devices.wait_for(result)
    return (time.perf_counter_ns() if devices.waits or devices.lazy_results else end) - start


def arguments(function: Callable[..., Any], data: Any) -> tuple[Any, ...]:
    """A tuple from setup is several arguments, unless the function cannot take them."""
    if not isinstance(data, tuple):
        return (data,)
    try:
        inspect.signature(function).bind(*data)
    except TypeError:
        return (data,)
    except ValueError:
        pass  # a built-in with no signature
    return data


def on_host(value: Any) -> Any:
    """An array of any library as NumPy's, if that is loaded."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    elif hasattr(value, "copy_to_host"):
        value = value.copy_to_host()
    elif hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):
        value = value.get()
    numpy = sys.modules.get("numpy")
    if numpy and hasattr(value, "__array__"):
        return numpy.asarray(value)
    return value.tolist() if isinstance(value, (array.array, memoryview)) else value


def arrays_differ(a: Any, b: Any, tolerance: float | None, where: str) -> str:
    numpy = sys.modules["numpy"]
    if a.shape != b.shape:
        return f"the shape {a.shape} against {b.shape}{where}"
    if tolerance is None:
        widths = [x.real.itemsize for x in (a, b) if x.dtype.kind in "fc"]
        tolerance = TOLERANCES.get(min(widths), USUAL_TOLERANCE) if widths else 0
    wrong = (a != b) & ((a == a) | (b == b))
    if tolerance and wrong.any():
        with numpy.errstate(all="ignore"):
            sizes = numpy.where(numpy.isfinite(b), abs(b * 1.0), 0)
            allowed = tolerance * numpy.maximum(sizes, sizes.mean(dtype=float))
            wrong &= ~(abs(a * 1.0 - b) <= allowed)
    if not wrong.any():
        return ""
    at = numpy.unravel_index(wrong.argmax(), a.shape)
    return f"{a[at]} against {b[at]}" + (f"{where or ' at '}{list(map(int, at))}" if at else where)


def numbers_differ(a: Any, b: Any, tolerance: float | None, typical: float) -> bool:
    if a == b or (a != a and b != b):
        return False
    if tolerance is None:
        tolerance = 0 if isinstance(a, int) and isinstance(b, int) else USUAL_TOLERANCE
    return not (tolerance and cmath.isfinite(b) and abs(a - b) <= tolerance * max(abs(b), typical))


def is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes, bytearray))


def attributes(value: Any) -> dict[str, Any]:
    slots = (name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ()))
    return {**getattr(value, "__dict__", {}), **{name: getattr(value, name, 0) for name in slots}}


class Comparison:
    def __init__(self, tolerance: float | None) -> None:
        self.tolerance = tolerance
        self.entered: set[int] = set()

    def differ(self, a: Any, b: Any, where: str = "", typical: float = 0) -> str:
        """The first difference in words, or "". An element that has cancelled to nearly nothing is
        held to the size of the others."""
        if isinstance(a, numbers.Number) and isinstance(b, numbers.Number):
            if not hasattr(a, "dtype") and not hasattr(b, "dtype"):
                differs = numbers_differ(a, b, self.tolerance, typical)
                return f"{a} against {b}{where}" if differs else ""
        a, b = on_host(a), on_host(b)
        if hasattr(a, "__array__") or hasattr(b, "__array__"):
            a, b = map(sys.modules["numpy"].asarray, (a, b))
            if a.dtype.kind in "biufc" and b.dtype.kind in "biufc":
                return arrays_differ(a, b, self.tolerance, where)
            a, b = a.tolist(), b.tolist()
        inside = where or " at "
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            if a.keys() != b.keys():
                return f"other keys{where}"
            return first(self.differ(a[key], b[key], f"{inside}[{key!r:.40}]") for key in a)
        if is_sequence(a) and is_sequence(b):
            if len(a) != len(b):
                return f"{len(a)} elements against {len(b)}{where}"
            if all(isinstance(x, (int, float, str)) for x in (*a, *b)) and list(a) == list(b):
                return ""
            typical = sum(abs(x) for x in b if isinstance(x, float) and cmath.isfinite(x)) / len(b)
            pairs = enumerate(zip(a, b))
            return first(self.differ(x, y, f"{inside}[{i}]", typical) for i, (x, y) in pairs)
        kind: Any = type(a)
        if kind is type(b) and (attributes(a) or kind.__eq__ is object.__eq__):
            if id(a) in self.entered or callable(a):
                return ""
            self.entered.add(id(a))
            return self.differ(attributes(a), attributes(b), where)
        return "" if a == b else f"{a!r:.60} against {b!r:.60}{where}"


def first(differences: Iterator[str]) -> str:
    return next(filter(None, differences), "")


def copy_of(value: Any) -> Any:
    """What cannot be copied, such as a pool among the arguments, is shared."""
    try:
        return copy.deepcopy(value)
    except (TypeError, NotImplementedError):
        return value


def set_seed(seed: int) -> None:
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)


class Client:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        if not callable(getattr(module, "setup", None)):
            raise Mistake("it needs a function setup(n) that makes the input")
        if not isinstance(getattr(module, "alternatives", None), Mapping):
            raise Mistake('it needs a dict such as alternatives = {"old": old, "new": new}')
        self.functions = list(module.alternatives.values())
        self.devices = Devices()

    def make(self, count: int, sizes: tuple[int, ...]) -> list[Any]:
        inputs = [self.module.setup(*sizes) for _ in range(count)]
        self.devices.look()
        for data in inputs:
            self.devices.wait_for(data)
        return inputs

    def time(self, index: int, batches: int, calls: int, same: int, seed: int, *sizes: int) -> str:
        function = self.functions[index]
        set_seed(seed)
        apply: Any = None
        total = 0
        for _ in range(batches):
            inputs = self.make(1 if same else calls, sizes)
            if not apply:
                apply = itertools.starmap if arguments(function, inputs[0]) is inputs[0] else map
            if same:
                time_results(apply(function, inputs), self.devices)
                inputs *= calls
            total += time_results(apply(function, inputs), self.devices)
            del inputs
        clock = min(time_results(iter(()), self.devices) for _ in range(3))
        return f"took {max(total - batches * clock, 0)}"

    def outcome(self, index: int, data: Any) -> tuple[Any, list[Any]]:
        """What a call returns, and the parts of its input that it has changed. One that returns
        nothing has left its answer in those."""
        several = isinstance(data, tuple) and not hasattr(data, "_fields")
        function, own = self.functions[index], copy_of(data)
        if several and own is data:
            own = tuple(map(copy_of, data))
        result = function(*arguments(function, own))
        self.devices.look()
        self.devices.wait_for(result)
        if hasattr(self.module, "answer"):
            return copy_of(self.module.answer(own if result is None else result)), []
        pairs = zip(own, data) if several else [(own, data)]
        changed = [new for new, old in pairs if new is not old and Comparison(0).differ(new, old)]
        if result is None:
            result = own if not changed else changed[0] if len(changed) == 1 else changed
        return copy_of(on_host(result)), changed

    def check(self, index: int, other: int, tolerance: float | None, seed: int, *sizes: int) -> str:
        set_seed(seed)
        data = self.make(1, sizes)[0]
        try:
            result, changed = self.outcome(index, data)
            wanted, also_changed = self.outcome(other, data)
            difference = Comparison(tolerance).differ(result, wanted)
            if not difference and changed and also_changed:
                where = " in the changed arguments "
                difference = Comparison(tolerance).differ(changed, also_changed, where)
                difference += difference and ". If those are scratch space, define answer(result)"
        except RecursionError:
            return "unchecked"
        return f"differs {difference}" if difference else "same"

    def reply(self, verb: str, *words: str) -> str:
        if verb == "time":
            return self.time(*map(int, words))
        if verb != "check":
            return "unknown"
        tolerance = None if words[2] == "default" else float(words[2])
        return self.check(int(words[0]), int(words[1]), tolerance, *map(int, words[3:]))


def load(path: str) -> ModuleType:
    """Under its own name and with its folder on the path, so that multiprocessing finds it."""
    name = os.path.splitext(os.path.basename(path))[0]
    sys.path[0], sys.argv = os.path.dirname(os.path.abspath(path)), [path]
    sys.dont_write_bytecode = True
    loader = importlib.machinery.SourceFileLoader(name, os.path.abspath(path))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """The exception and its traceback on one line, from the inside out."""
    if isinstance(error, Mistake):
        return str(error)
    frames = [
        f"{os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}"
        for frame in reversed(traceback.extract_tb(error.__traceback__))
        if frame.filename != describe.__code__.co_filename and "<frozen" not in frame.filename
    ]
    frames[3:-3] = ["..."] if len(frames) > 6 else []
    cause = f"{type(error).__name__}: {error}".rstrip(": ")
    return f"{cause:.400}" + (f" (at {', called from '.join(frames)})" if frames else "")


def main() -> int:
    if "BREAKEVEN_BETWEEN" not in os.environ or len(sys.argv) != 2:
        print("Run it as: breakeven between --sizes 10:1M FILE.py", file=sys.stderr)
        return 2
    channel = socket.socket(fileno=int(os.environ.pop("BREAKEVEN_BETWEEN")))
    channel.set_inheritable(False)

    def say(line: str) -> None:
        channel.sendall(" ".join(line.splitlines()).encode(errors="replace") + b"\n")

    say("breakeven-between 1")
    try:
        module = load(sys.argv[1])
        client = Client(module)
        for name in module.alternatives:
            say(f"alternative {name}")
        say("ready")
        for line in channel.makefile():
            say(client.reply(*line.split()))
    except (Exception, SystemExit) as error:
        say(f"failed {describe(error)}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
