"""Sets JAX up on import: float64, one core a process, and compiled programs kept on disk."""

import os
from contextlib import AbstractContextManager
from functools import cache

import jax
import platformdirs
from threadpoolctl import ThreadpoolController

# Read when JAX first computes. Fits run side by side in processes, which scale better than threads.
os.environ.setdefault("PJRT_NPROC", "1")
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
    _folder = platformdirs.user_cache_path("scalerel") / "programs"
    jax.config.update("jax_compilation_cache_dir", str(_folder))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager:
    """Keep BLAS to one core, which also makes its sums repeatable."""
    return _thread_pools().limit(limits=1)


def warm_up() -> None:
    """Load all that a fit needs, so that a worker's first job does not wait for it."""
    import scalerel.fitting  # noqa: F401

    jax.devices()
