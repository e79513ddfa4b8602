"""Running graphs: each on one thread as a rule, and as many at once as there are cores."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from quoth.errors import ModelError

_ERRORS_ONLY = 3
_SPIN_US = 1000
"""How long an idle thread stays awake. By default, those of each graph slow the loading of the next."""


def cores() -> int:
    """`$QUOTH_THREADS`, or else the cores that this process may use."""
    if (asked := os.environ.get("QUOTH_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def workers() -> ThreadPoolExecutor:
    """One thread a core, for short jobs. A job must not wait for another job of this pool."""
    return ThreadPoolExecutor(cores(), thread_name_prefix="quoth")


@cache
def _share_scratch_memory() -> None:
    # Otherwise every session keeps the largest buffers that it ever needed.
    device = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(device, onnxruntime.OrtArenaCfg({"arena_extend_strategy": 1}))


def product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """`left @ right` on this thread. BLAS would wake its own, which then spin against the models'."""
    return np.asarray(np.einsum("ij,jk", left, right))


class Session:
    """A graph that is ready to run. Several threads may call it at once; it releases the GIL.

    `blocked` lets ONNX Runtime lay channels out in blocks, without which depthwise convolutions are slow.
    """

    def __init__(self, graph: Path | bytes, threads: int = 1, *, blocked: bool = False) -> None:
        _share_scratch_memory()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _ERRORS_ONLY
        # The graphs are fused already, and their shapes change with every call.
        levels = onnxruntime.GraphOptimizationLevel
        options.graph_optimization_level = levels.ORT_ENABLE_ALL if blocked else levels.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_US))
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common base.
            which = graph if isinstance(graph, Path) else "A model"
            raise ModelError(f"{which} cannot be loaded. `quoth check` builds it again.") from error

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The outputs, in the order in which the graph declared them."""
        outputs: list[NDArray[Any]] = self._session.run(None, inputs)
        return outputs
