"""Small steps in the library that the argument names, as a first version of a program has them."""

import importlib
import sys

name = sys.argv[1]
library = importlib.import_module(name)
if name == "numpy":
    matrix = library.arange(200.0 * 200).reshape(200, 200) / 1e7
    print(sum(float((matrix @ matrix + step).sum()) for step in range(1000)))
else:
    values = library.ones(1000, device="cuda") if name == "torch" else library.ones(1000)
    print(sum((values * step).sum().item() for step in range(20000)))
