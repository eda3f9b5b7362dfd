#!/usr/bin/env python3
import re
import sys

for line in sys.stdin:
    for word in re.findall("[a-z]+", line.lower()):
        print(f"{word}\t1")
