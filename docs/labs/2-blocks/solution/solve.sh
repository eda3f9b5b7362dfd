hadoop fs -D dfs.blocksize=1m -put access.log labs/blocks
hadoop fs -cp labs/blocks/access.log labs/blocks/single.log
hadoop fs -setrep -w 1 labs/blocks/single.log
lengths=$(hdfs fsck labs/blocks/access.log -files -blocks | sed -n 's/.* len=\([0-9]*\).*/\1/p')
cat >answers.txt <<END
blocks = $(wc -l <<<"$lengths")
last-block-bytes = $(tail -1 <<<"$lengths")
first-block-md5 = $(head -c 1048576 access.log | md5sum)
END
