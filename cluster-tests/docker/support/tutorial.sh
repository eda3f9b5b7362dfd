# The tutorial's start, verification and shell commands, typed on cj.storm. PAGES lists the web ports to open.
set -x
hadoop dfsadmin -safemode leave | grep -x 'Safe mode is OFF'
hadoop version | sed -n 1p | grep -Ex 'Hadoop [0-9.]+'
jps | grep -w NameNode
jps | grep -w SecondaryNameNode
for page in $PAGES; do curl -fsS "http://$page" | grep '<title>'; done
hadoop fs -lsr /
hadoop jar $HADOOP_HOME/hadoop-examples-1.2.1.jar pi 10 100 | grep 'Estimated value of Pi is 3\.1'
ls $HADOOP_HOME/logs/*-cj.log | grep hadoop-hadoop-namenode-cj.log

log=localhost_access_log.2015-07-15.txt
printf 'ABC DEF AED\nDIE EIL ABC\nJFIE ABC DEF\n' >$log
hadoop fs -ls
hadoop fs -ls /
hadoop fs -ls hdfs://cj.storm:9000/
hadoop fs -lsr hdfs://cj.storm:9000/
hadoop fs -mkdir hdfs://cj.storm:9000/dl
hadoop fs -put $log hdfs://cj.storm:9000/dl
hadoop fs -text hdfs://cj.storm:9000/dl/$log | cmp - $log

hadoop jar $HADOOP_HOME/hadoop-examples-1.2.1.jar wordcount /dl /counts
hadoop fs -cat /counts/part-r-00000 | diff - <(printf 'ABC\t3\nAED\t1\nDEF\t2\nDIE\t1\nEIL\t1\nJFIE\t1\n')
