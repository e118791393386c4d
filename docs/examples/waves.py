"""breakeven between --sizes 5:500k waves.py"""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy

WORKERS = len(os.sched_getaffinity(0))


def setup(n: int) -> Any:
    return numpy.random.rand(n)


def waves(x: Any) -> Any:
    for _ in range(32):
        x = numpy.cos(x) + x / 2
    return x.sum()


@cache
def threads() -> Any:
    return ThreadPoolExecutor(WORKERS)


@cache
def processes() -> Any:
    return multiprocessing.Pool(WORKERS)


alternatives = {
    "numpy": waves,
    "threads": lambda x: sum(threads().map(waves, numpy.array_split(x, WORKERS))),
    "processes": lambda x: sum(processes().map(waves, numpy.array_split(x, WORKERS))),
}
