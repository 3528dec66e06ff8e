"""Shortest solutions in state spaces.

`__init__.pyi` lists the public names, which load on first use. Read `api.py` first.
"""

import lazy_loader

__version__ = "1.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
