"""Counts words by their length, through a shuffle. Usage: spark-submit word_lengths.py IN OUT"""

import sys
from operator import add

from pyspark import SparkContext

with SparkContext() as spark:
    words = spark.textFile(sys.argv[1]).flatMap(str.split)
    counts = words.map(lambda word: (len(word), 1)).reduceByKey(add, 2)
    counts.map(lambda pair: "%d\t%d" % pair).saveAsTextFile(sys.argv[2])
