"""Makes every Python of `make test-spawn` start its workers as on Windows and macOS."""

import multiprocessing

multiprocessing.set_start_method("spawn")
