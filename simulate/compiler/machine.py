"""This processor, as LLVM sees it."""

from functools import cache
from typing import Any

ENTRY = "entry"
SUCCESSOR = "successor"  # In a draft, a variable that holds the function which the entry calls.
# LLVM turns a choice of values into a jump if the processor may guess it. In a game, it cannot.
FEWER_BRANCHES = ("-x86-cmov-converter=false", "-jump-is-expensive", "-disable-cgp-select2branch")
# A game's loops are too short for vectors of addresses to pay.
NO_SCATTERING = ",+prefer-no-gather,+prefer-no-scatter"


@cache
def llvm() -> Any:
    import llvmlite.binding as binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    # An option that this build of LLVM lacks would end the process.
    if binding.get_process_triple().startswith("x86_64"):
        for option in FEWER_BRANCHES:
            binding.set_option("evenhand", option)
    return binding


@cache
def processor() -> tuple[str, str]:
    try:
        features = llvm().get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm().get_host_cpu_name(), features


def target_machine(level: int = 3) -> Any:
    cpu, features = processor()
    if llvm().get_process_triple().startswith("x86_64"):
        features += NO_SCATTERING
    target = llvm().Target.from_triple(llvm().get_process_triple())
    return target.create_target_machine(cpu=cpu, features=features, opt=level, jit=True)
