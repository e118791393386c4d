"""breakeven between --sizes 10:1M waves.py"""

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
    return numpy.sum(numpy.cos(numpy.sin(100 * x)) * numpy.sin(7 * x) ** 2)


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
