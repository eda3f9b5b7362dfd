# Sourced with HADOOP_HOME set. Exports the environment of every command and daemon.
export HADOOP_HOME
[ -d "$HADOOP_HOME/etc/hadoop" ] || : "${HADOOP_CONF_DIR:=$HADOOP_HOME/conf}"
export HADOOP_CONF_DIR=${HADOOP_CONF_DIR:-$HADOOP_HOME/etc/hadoop}
if [ -f "$HADOOP_CONF_DIR/hadoop-env.sh" ]; then
  # Read as text first, to drop the line endings and byte order mark of a Windows editor.
  hadoop_env=$(<"$HADOOP_CONF_DIR/hadoop-env.sh")
  hadoop_env=${hadoop_env#$'\xef\xbb\xbf'}
  eval "${hadoop_env//$'\r'/}"
fi
export HADOOP_LOG_DIR=${HADOOP_LOG_DIR:-$HADOOP_HOME/logs}
# A DataNode's syncs would occupy all four of Node's default I/O threads.
export UV_THREADPOOL_SIZE=${UV_THREADPOOL_SIZE:-16}
