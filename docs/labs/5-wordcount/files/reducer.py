#!/usr/bin/env python3
import sys

pairs = (line.rstrip("\n").split("\t") for line in sys.stdin)

# TODO: equal words arrive together. Print each once, with its total.
# 相同的单词是连续到达的。每个单词只输出一次，并给出总数。
for word, count in pairs:
    print(f"{word}\t{count}")
