"""The inner sums of all products of two series, for one order, in vector lanes.

The sum of a[j] b[k - j] for j from 1 to k - 1 reads only lower orders. So all are taken at once,
before the rest of order k. A block holds `WIDTH` products: each order of their left factors side by
side, and then each of their right ones. The sums go where the left factors of order 0 would.
"""

from cradle_sym.engine.workspace import TERMS
from cradle_sym.tapes.writer import Function

WIDTH = 8
HALF = WIDTH * TERMS  # of a block
LANES = f"<{WIDTH} x double>"
DEFINITION = f"""
define internal void @convolve({LANES}* %block, i64 %k) nounwind noinline {{
start:
br label %test
test:
%j = phi i64 [1, %start], [%next, %term]
%sum = phi {LANES} [zeroinitializer, %start], [%total, %term]
%more = icmp slt i64 %j, %k
br i1 %more, label %term, label %done
term:
%back = sub i64 %k, %j
%i = add i64 %back, {TERMS}
%left = getelementptr {LANES}, {LANES}* %block, i64 %j
%right = getelementptr {LANES}, {LANES}* %block, i64 %i
%a = load {LANES}, {LANES}* %left, align 8
%b = load {LANES}, {LANES}* %right, align 8
%product = fmul contract {LANES} %a, %b
%total = fadd contract {LANES} %sum, %product
%next = add i64 %j, 1
br label %test
done:
store {LANES} %sum, {LANES}* %block, align 8
ret void
}}"""


def place_of(product: int) -> int:
    """Of its sum. Order k of its left factor lies k `WIDTH` on, and of its right `HALF` more."""
    return 2 * HALF * (product // WIDTH) + product % WIDTH


def blocks_for(products: int) -> int:
    return -(-products // WIDTH)


def convolve(function: Function, blocks: str, products: int, k: str) -> None:
    if products:
        function.declared.add(DEFINITION)
        with function.loop(0, blocks_for(products)) as n:
            block = function.address(blocks, n, 2 * HALF)
            block = function.new(f"bitcast double* {block} to {LANES}*")
            function.lines.append(f"call void @convolve({LANES}* {block}, i64 {k})")
