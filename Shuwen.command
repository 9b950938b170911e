#!/bin/sh
# Double-click to start Shuwen on macOS.

# python.org's or Homebrew's may not be on the path, and Apple's python3 may only offer a download.
# If the version does not suit, run.py finds or fetches another.
for python in python3.11 python3.12 python3.13 python3.14 \
    /Library/Frameworks/Python.framework/Versions/Current/bin/python3 \
    /opt/homebrew/bin/python3 /usr/local/bin/python3 python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 6))' >/dev/null 2>&1; then
        exec "$python" "$(dirname "$0")/run.py" "$@"
    fi
done
echo "Shuwen needs Python. Install version 3.13 from https://www.python.org/downloads/" >&2
exit 1
