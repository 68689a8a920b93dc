#!/bin/sh
# Double-click this to set Panic Lab Vision up and open its page.

# Finder does not read a shell's settings, so the usual homes of Python are named here.
PATH="$PATH:/opt/homebrew/bin:/usr/local/bin"
# Every Mac has libraries for 3.13, and only some for 3.14. Apple's own python3 is too old, and
# running it would only offer to install the developer tools.
for version in 3.13 3.12 3.11 3.14; do
    for python in "python$version" "/Library/Frameworks/Python.framework/Versions/$version/bin/python3"; do
        if "$python" -c "" 2>/dev/null; then
            exec "$python" "$(dirname "$0")/run.py" serve "$@"
        fi
    done
done
echo "Panic Lab Vision needs Python 3.11, 3.12, 3.13 or 3.14, and this Mac has none of them."
echo "Get Python 3.13 from https://www.python.org/downloads/macos/"
echo "Then double-click this file again."
exit 1
