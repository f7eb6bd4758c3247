"""Lets a compiled loop ask for memory ahead of time. Waiting for it is most of a search."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from sidelight.index.types import Array

TO_READ_SOON = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # llvm.prefetch: read, keep near, data


def _typed(_context: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        given = [address, *TO_READ_SOON]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in given])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), given)

    return numba.void(array, numba.int64), generate


# prefetch(array, place). A place outside the array does no harm.
prefetch = cast(Callable[[Array, int], None], intrinsic(_typed))
