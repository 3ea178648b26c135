"""What training leaves behind, in a form that needs no pickle."""

from typing import Any, NamedTuple

import numpy as np


class Learnt(NamedTuple):
    settings: dict[str, Any]  # whatever JSON can hold
    arrays: dict[str, np.ndarray]
