import gc
import sys

from pacman.cli.main import main

if __name__ == "__main__":
    # Loading Numba makes many objects that all stay. Sweeping them costs a fifth of a short run.
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)
