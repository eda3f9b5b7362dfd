#!/bin/sh
# $1 is the gate's WebHDFS URL, and $2 its owner.
node=$(echo "$TUSKER_FAULTS" | cut -d '"' -f 2)
curl -fsS -o /dev/null -X PUT "$1/started/$mapreduce_task_partition/$node?op=MKDIRS&user.name=$2" || exit 1
until curl -fs -o /dev/null "$1/open/$mapreduce_task_partition?op=GETFILESTATUS"; do sleep 0.1; done
sed 's/.*/LongValueSum:&\t1/'
