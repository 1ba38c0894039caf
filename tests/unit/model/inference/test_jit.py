"""When Numba is imported, and when kernels are compiled."""

import os
import subprocess
import sys
from pathlib import Path

import ldaviz
from ldaviz.model.gibbs import warm_up


def run_script(script, **environment):
    root, environment = Path(ldaviz.__file__).parents[1], {**os.environ, **environment}
    subprocess.run([sys.executable, "-c", script], check=True, cwd=root, env=environment)


def test_numba_is_imported_lazily_and_warm_up_loads_every_signature():
    warm_up()
    run_script("""
import sys
import ldaviz
from ldaviz.model import gibbs, matching
ldaviz.fit, ldaviz.choose_k
assert not {"pandas", "scipy.sparse", "tqdm"} & set(sys.modules)
chain = gibbs.Chain.from_counts([[1, 2]], 2)
chain.phi, chain.conditional(0), chain.sweep(0)
assert not {"numba", "pandas", "scipy.optimize"} & set(sys.modules)
gibbs.warm_up()
kernels = {
    value
    for name, module in list(sys.modules.items()) if name.endswith(("sweep", ".kernels"))
    for value in vars(module).values() if getattr(type(value), "__name__", "") == "CPUDispatcher"
    if value.targetoptions.get("nogil")
}
assert len(kernels) == 9 and all(kernel.stats.cache_hits for kernel in kernels)
for corpus in ldaviz.generate(9), ldaviz.generate(2_000):
    for k, beta in (1, None), (3, corpus.phi + 1):
        for method in "gibbs", "variational":
            result = ldaviz.fit(corpus, k, beta=beta, sweeps=9, method=method)
            result.transform(corpus), result.sample_theta([0, 1], 2)
chain.record_sweeps(2), ldaviz.fit(ldaviz.generate(9))
assert all(len(kernel.signatures) == 1 for kernel in kernels), [k.signatures for k in kernels]
""")


def test_kernel_compiles_without_a_writable_cache_directory(tmp_path):
    # A file at the directory's path blocks root too, which permissions would not.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "kernel.py").write_text("def double(x):\n    return 2 * x\n")
    script = f"""
import sys
sys.path.append({str(tmp_path)!r})
from kernel import double
from ldaviz.model.inference.jit import compile_kernel
assert compile_kernel(double)(4) == 8
"""
    blocked = str(tmp_path / "__pycache__")
    run_script(script, HOME=blocked, XDG_CACHE_HOME=blocked, NUMBA_CACHE_DIR=blocked)
