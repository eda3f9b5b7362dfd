current=$(hdfs getconf -confKey hadoop.tmp.dir)/dfs/name/current
hadoop fs -mv labs/checkpoints/draft.txt labs/checkpoints/final.txt
hdfs dfsadmin -rollEdits
hdfs oev -i "$(ls "$current"/edits_0* | tail -1)" -o edits.xml
echo "rename-txid = $(grep -A2 OP_RENAME edits.xml | grep TXID | tail -1 | tr -dc 0-9)" >answers.txt
hdfs dfsadmin -safemode enter
hdfs dfsadmin -saveNamespace
hdfs dfsadmin -safemode leave
hdfs oiv -p Delimited -i "$(ls "$current"/fsimage_* | grep -v md5 | tail -1)" -o image.tsv
