"""Testing on hidden data: splits, grids of groups, intervals and ready-made experiments."""

import lazy_loader

# The names are in __init__.pyi. A page that needs one part does not pay for importing the rest.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("over_time")
