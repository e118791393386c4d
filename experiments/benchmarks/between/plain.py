"""Times a file's alternatives as its author would: in one process, with a clock around each call.

For each size on its input it prints "NAME SIZE NS" for each alternative. Usage: plain.py FILE
"""

import importlib
import os
import statistics
import sys
import time

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(sys.argv[1]))
module = importlib.import_module(os.path.basename(sys.argv[1])[:-3])
for size in map(int, sys.stdin):
    for name, function in module.alternatives.items():
        times = []
        for _ in range(5):
            data = module.setup(size)
            start = time.perf_counter_ns()
            function(data)
            times.append(time.perf_counter_ns() - start)
        print(name, size, statistics.median(times))
