# In Compose, the third worker is added on the host beforehand.
[ -n "${TUSKER_SETTINGS-}" ] || tusker cluster start --workers 3
file=labs/kill-datanode/access.log
blocks=$(hdfs fsck $file -files -blocks | grep -o 'blk_[0-9]*')
echo "copies = $(for block in $blocks; do hdfs fsck -blockId $block; done | grep -c user1.storm)" >answers.txt
tusker chaos kill datanode@user1
hadoop fs -cat $file | wc
tusker chaos wait dead user1
tusker chaos wait replicated $file
