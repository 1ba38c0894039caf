"""Compilation with Numba. This module is slow to import, so kernels are imported lazily.

Numba invalidates a cached kernel only when the kernel's own file changes. After editing an inlined
function or an intrinsic, touch the files that use it.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import numpy as np
from numba import njit

# In compiled code these casts give machine scalars, which behave as Python's numbers do. Kernels
# use unsigned indices, for which Numba omits the test for a negative index.
if TYPE_CHECKING:
    float32 = float
    uint64 = int
else:
    float32, uint64 = np.float32, np.uint64


def compile_kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile `function` at its first call and cache it on disk. It releases the GIL."""
    dispatcher = njit(nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})(function)
    # Numba raises if no cache directory is writable. Each process then compiles again.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def inline_function[Function: Callable[..., object]](function: Function) -> Function:
    """Make `function` callable from kernels, which inline it."""
    return cast(Function, njit(inline="always")(function))


@inline_function
def draw_uniform(key: uint64, position: uint64) -> float:
    """Return `to_uniforms(advance_states(key, position))` for one position of a stream."""
    bits = key + position * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    bits ^= bits >> uint64(31)
    return float((np.int64(bits >> uint64(12)) + 0.5) * 2.0**-52)
