"""How an object shows itself in a notebook.

The modules that draw register here, and the classes that they draw never import them. So editing a
picture leaves every kernel's cache, and every trained result, as fresh as it was.
"""

from functools import singledispatch


@singledispatch
def html_of(thing: object) -> str | None:
    """None, which makes Jupyter fall back on `repr`, unless a picture is registered."""
    return None
