"""Learns from one input many times through the Python API: calls.py PATH CALLS THREADS"""

import sys
import traceback

try:
    import lakatos

    path, calls, threads = sys.argv[1:]
    for _ in range(int(calls)):
        result = lakatos.learn(path, threads=int(threads))
    print(f'{{"status": "{result.status}", "size": {result.size}}}')
except Exception:
    # Python's own status, 1, would pass for a run that found no program.
    traceback.print_exc()
    sys.exit(2)
