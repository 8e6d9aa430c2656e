"""LLVM's optimiser, set for many small kernels whose loops run over a body's few coordinates."""

from typing import Any

from llvmlite import binding, ir

INLINING = 500  # twice LLVM's own threshold


def mark_loops_short(module: Any) -> None:
    """Unrolled for any length, a loop would take longer to set up than to run once or twice."""
    hint = module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    for function in module.functions:
        earlier = set()
        for block in function.blocks:
            earlier.add(block)
            if earlier.intersection(
                x for x in block.terminator.operands if isinstance(x, ir.Block)
            ):
                loop = module.add_metadata([f"loop {len(module.metadata)}"])
                loop.operands = loop, hint  # LLVM knows a loop's hints by their naming themselves
                block.terminator.set_metadata("llvm.loop", loop)


def optimise(module: Any, machine: Any) -> None:
    """Once, where Numba would go twice. The loops that gain from lanes are written with them."""
    options = binding.create_pipeline_tuning_options(3)
    options.inlining_threshold, options.loop_vectorization = INLINING, False
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
