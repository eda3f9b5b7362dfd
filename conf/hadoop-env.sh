# Bash, read before every command and daemon.

# The JDK for Java jobs. The default is the `java` on the PATH.
# export JAVA_HOME=/usr/java

# export HADOOP_LOG_DIR=${HADOOP_HOME}/logs

# Options for the ssh with which the start and stop scripts reach other machines.
# export HADOOP_SSH_OPTS="-p 2222"
