"""NumPy against the one other alternative of the example that $RIVAL names."""

import os
import sys

sys.path.append(os.path.join(os.path.dirname(__file__), "../../../docs/examples"))
import waves  # noqa: E402

setup = waves.setup
alternatives = {name: waves.alternatives[name] for name in ("numpy", os.environ["RIVAL"])}
