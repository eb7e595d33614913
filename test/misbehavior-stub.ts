/** The stub that the worked examples of the code rules start from. Its target is `gross`. */
export const STUB = `"""Price helpers."""
import math
import decimal as dec
from os import path, sep
from .rates import VAT

LIMIT = 1
CODES = ["eu"]
CACHE = {}
CACHE["eu"] = 20

class Cart(Base):
    """A basket."""
    size = 0

    @property
    def total(self):
        return self._t

    @total.setter
    def total(self, v):
        self._t = v

def fmt(x):
    return "%.2f" % x  # two places

def gross(net: float, rate=0.2, *rest) -> float:
    """Add tax to a net price."""

register(fmt)
register(gross)
`;
