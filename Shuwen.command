#!/bin/sh
# Double-click to start Shuwen on macOS.

# Apple's own python3 is too old, and python.org's or Homebrew's may not be on the path.
for python in python3 python3.14 python3.13 python3.12 python3.11 \
    /Library/Frameworks/Python.framework/Versions/Current/bin/python3 \
    /opt/homebrew/bin/python3 /usr/local/bin/python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
        exec "$python" "$(dirname "$0")/run.py" "$@"
    fi
done
echo "Shuwen needs Python 3.11 or newer. Install it from https://www.python.org/downloads/" >&2
exit 1
