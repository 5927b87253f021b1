#!/usr/bin/env bash
# Run the tests against kernels with bounds checks, ASan and UBSan. Arguments go to pytest. Needs Linux and gcc.
# The work is done on a copy in build/sanitize, so the normal build stays as it is.
set -euo pipefail
cd "$(dirname "$0")/.."
export FHMM_DATA=${FHMM_DATA:-$PWD/../shared/data}

copy=$PWD/build/sanitize
mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
# tar keeps the files' times, so only what has changed is compiled again.
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$copy"
cd "$copy"
FHMM_SANITIZE=1 CC=gcc python setup.py --quiet build_ext --inplace 2>&1 | sed '/^performance hint/d'

# ASan must be the first library, and must find the C++ one that SciPy and matplotlib throw exceptions with.
preload="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)"
# With malloc, ASan also guards Python's small objects. PYTHONMALLOC=pymalloc is faster, and still guards arrays.
export PYTHONPATH=$copy PYTHONMALLOC=${PYTHONMALLOC:-malloc}
# Python never frees its own objects at exit. A refused allocation is a MemoryError, as in the normal build.
export ASAN_OPTIONS=detect_leaks=0:malloc_context_size=2:allocator_may_return_null=1:log_path=$copy/report
export UBSAN_OPTIONS=print_stacktrace=1:log_path=$copy/report

tests() {
    # A kernel cannot raise without the GIL: a failed bounds check there is an "unraisable" exception.
    # Chromium is not ours to check, and a forked child can hang on a lock in ASan's own allocator.
    LD_PRELOAD=$preload python -m pytest -q --capture=sys -W error::pytest.PytestUnraisableExceptionWarning \
        -k "not browser and not fork" "$@"
}
status=0
tests "$@" || status=$?
FHMM_KERNELS=baseline tests -m kernels "$@" || [ $? = 5 ] || status=1 # 5: the arguments chose no such test

# A child process's report counts even if its test passed.
if grep -lsE 'ERROR|runtime error' report.* | xargs -r cat | grep ''; then status=1; fi
exit $status
