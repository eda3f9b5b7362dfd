#!/usr/bin/env bash
# Every program in bin/ and sbin/ is a copy of this script, and runs the Tusker command of its own name.
program=${0##*/}
self=$(readlink -f "$0")
HADOOP_HOME=${self%/*/*}
if [ "${1-}" = --config ]; then
  HADOOP_CONF_DIR=${2?--config needs a directory}
  shift 2
fi
if [ "${1-}" = --daemon ]; then
  program=hadoop-daemon.sh
  shift
fi
. "$HADOOP_HOME/libexec/hadoop-config.sh"

# The Node that made this directory comes first: SSH sessions often have none on their PATH.
read -r node <"$HADOOP_HOME/libexec/node-path"
[ -x "$node" ] || node=node
case $program in
  tusker) ;;
  *.sh) set -- sbin "$program" "$@" ;;
  *) set -- "$program" "$@" ;;
esac
# Else the buffers that a socket leaves behind set off one full collection after another.
exec -a node "$node" --initial-old-space-size=64 "$HADOOP_HOME/lib/tusker/dist/tusker.js" "$@"
