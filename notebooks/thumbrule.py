"""Makes `import thumbrule` in this folder load ../lib, as the pipeline does.

Without it, JupyterLab would use an installed copy, and miss your edits to the library.
"""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
del sys.modules["thumbrule"]
importlib.import_module("thumbrule")
