hadoop fs -mkdir labs/first-cluster/input
hadoop fs -put poem.txt labs/first-cluster/input
hadoop jar $HADOOP_HOME/hadoop-examples-1.2.1.jar wordcount labs/first-cluster/input labs/first-cluster/output
cat >answers.txt <<END
datanodes = $(hdfs dfsadmin -report | sed -n 's/^Live datanodes (\(.*\)):/\1/p')
commonest = $(hadoop fs -cat 'labs/first-cluster/output/part-*' | sort -k2,2nr | sed -n 1p | cut -f1)
END
