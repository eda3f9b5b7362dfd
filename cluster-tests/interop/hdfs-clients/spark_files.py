"""Writes and reads Parquet and text under the given directory, and prints what it read."""

import json
import sys

from pyspark.sql import SparkSession, functions

directory = sys.argv[1]
spark = SparkSession.builder.getOrCreate()
rows = spark.range(0, 200_000, numPartitions=3).selectExpr("id", "id % 3 AS part", "sha1(string(id)) AS digest")
rows.write.partitionBy("part").parquet(f"{directory}/parquet")
rows.selectExpr("concat('大象 ', id)").write.text(f"{directory}/text")

parquet = spark.read.parquet(f"{directory}/parquet").where("digest = sha1(string(id)) AND part = id % 3")
text = spark.read.text(f"{directory}/text").selectExpr("bigint(substring(value, 4)) AS id")
print(json.dumps([list(each.agg(functions.count("id"), functions.sum("id")).first()) for each in (parquet, text)]))
