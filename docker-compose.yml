# Written by `tusker compose` from the files masters and slaves. See docs/compose.md.
# Each host has one container, for its name, ports and shell, and one more for each of its daemons.
# Any published port N moves with the variable TUSKER_PORT_N.

x-tusker: &common1
  image: ${TUSKER_IMAGE:-tusker}
  pull_policy: never
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
  environment:
    TUSKER_SETTINGS: |
      fs.defaultFS=hdfs://cj.storm:9000
      mapreduce.framework.name=yarn
      dfs.namenode.secondary.http-address=cj.storm:50090
      yarn.resourcemanager.address=cj.storm:8032
      yarn.resourcemanager.scheduler.address=cj.storm:8030
      yarn.resourcemanager.resource-tracker.address=cj.storm:8031
      yarn.resourcemanager.webapp.address=cj.storm:8088
      mapreduce.jobhistory.address=cj.storm:10020
      tusker.bind.host=0.0.0.0
      tusker.allowed.clients=own-networks,192.168.65.0/24
      tusker.node.address=$${host.name}
      hadoop.tmp.dir=/data
      dfs.namenode.name.dir=/data/dfs/name
      dfs.namenode.checkpoint.dir=/data/dfs/namesecondary
      dfs.datanode.data.dir=/data/dfs/data
x-health: &common2
  interval: 5s
  timeout: 30s
  retries: 2
  start_period: 10m
services:
  cj:
    <<: *common1
    build:
      context: .
      dockerfile: images/Dockerfile
    depends_on:
      shared-folder:
        condition: service_completed_successfully
    hostname: cj.storm
    networks:
      default:
        aliases: [cj.storm]
    init: true
    command: [sleep, infinity]
    ports:
      - 127.0.0.1:${TUSKER_PORT_9000:-9000}:9002
      - 127.0.0.1:${TUSKER_PORT_9870:-9870}:9872
      - 127.0.0.1:${TUSKER_PORT_50070:-50070}:9872
      - 127.0.0.1:${TUSKER_PORT_50090:-50090}:50090
      - 127.0.0.1:${TUSKER_PORT_8032:-8032}:8032
      - 127.0.0.1:${TUSKER_PORT_9001:-9001}:8032
      - 127.0.0.1:${TUSKER_PORT_8088:-8088}:8088
      - 127.0.0.1:${TUSKER_PORT_50030:-50030}:8088
      - 127.0.0.1:${TUSKER_PORT_10020:-10020}:10020
    volumes:
      - ./conf:/conf:ro
      - home:/home/hadoop
      - ./shared:/home/hadoop/shared
      - cj-logs:/opt/hadoop/logs
      - cj-namenode:/data/dfs/name:ro
      - cj-secondarynamenode:/data/dfs/namesecondary:ro
      - faults:/faults
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready
  cj-namenode:
    <<: *common1
    network_mode: service:cj
    pid: service:cj
    command: |-
      hdfs namenode
      -D tusker.namenode.published.rpc-port=9002
      -D tusker.namenode.published.http-port=9872
    volumes:
      - ./conf:/conf:ro
      - cj-logs:/opt/hadoop/logs
      - cj-namenode:/data/dfs/name
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: find /dev/shm/tusker-ready -mmin -1 | grep -q . || tusker container ready namenode
  cj-secondarynamenode:
    <<: *common1
    network_mode: service:cj
    pid: service:cj
    command: hdfs secondarynamenode
    volumes:
      - ./conf:/conf:ro
      - cj-logs:/opt/hadoop/logs
      - cj-secondarynamenode:/data/dfs/namesecondary
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready secondarynamenode
  cj-resourcemanager:
    <<: *common1
    network_mode: service:cj
    pid: service:cj
    command: yarn resourcemanager
    volumes:
      - ./conf:/conf:ro
      - cj-logs:/opt/hadoop/logs
      - cj-resourcemanager:/data/yarn
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready resourcemanager
  cj-historyserver:
    <<: *common1
    network_mode: service:cj
    pid: service:cj
    command: mapred historyserver
    volumes:
      - ./conf:/conf:ro
      - cj-logs:/opt/hadoop/logs
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready historyserver
  user1:
    <<: *common1
    hostname: user1.storm
    networks:
      default:
        aliases: [user1.storm]
    init: true
    command: [sleep, infinity]
    ports:
      - 127.0.0.1:${TUSKER_PORT_9866:-9866}:9866
      - 127.0.0.1:${TUSKER_PORT_9867:-9867}:9867
      - 127.0.0.1:${TUSKER_PORT_9864:-9864}:9864
      - 127.0.0.1:${TUSKER_PORT_8041:-8041}:8041
      - 127.0.0.1:${TUSKER_PORT_8042:-8042}:8042
      - 127.0.0.1:${TUSKER_PORT_50060:-50060}:8042
    volumes:
      - ./conf:/conf:ro
      - user1-logs:/opt/hadoop/logs
      - user1-datanode:/data/dfs/data:ro
  user1-datanode:
    <<: *common1
    network_mode: service:user1
    pid: service:user1
    command: |-
      hdfs datanode
      -D tusker.published.host=127.0.0.1
      -D tusker.published.datanode.port=${TUSKER_PORT_9866:-9866}
      -D tusker.published.datanode.ipc.port=${TUSKER_PORT_9867:-9867}
      -D tusker.published.datanode.http.port=${TUSKER_PORT_9864:-9864}
    volumes:
      - ./conf:/conf:ro
      - user1-logs:/opt/hadoop/logs
      - user1-datanode:/data/dfs/data
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready datanode
  user1-nodemanager:
    <<: *common1
    network_mode: service:user1
    pid: service:user1
    user: yarn
    command: |-
      yarn nodemanager
      -D yarn.nodemanager.address=0.0.0.0:8041
    volumes:
      - ./conf:/conf:ro
      - user1-logs:/opt/hadoop/logs
      - user1-nodemanager:/data/yarn
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready nodemanager
  user2:
    <<: *common1
    hostname: user2.storm
    networks:
      default:
        aliases: [user2.storm]
    init: true
    command: [sleep, infinity]
    ports:
      - 127.0.0.1:${TUSKER_PORT_9966:-9966}:9866
      - 127.0.0.1:${TUSKER_PORT_9967:-9967}:9867
      - 127.0.0.1:${TUSKER_PORT_9964:-9964}:9864
      - 127.0.0.1:${TUSKER_PORT_8141:-8141}:8041
      - 127.0.0.1:${TUSKER_PORT_8142:-8142}:8042
    volumes:
      - ./conf:/conf:ro
      - user2-logs:/opt/hadoop/logs
      - user2-datanode:/data/dfs/data:ro
  user2-datanode:
    <<: *common1
    network_mode: service:user2
    pid: service:user2
    command: |-
      hdfs datanode
      -D tusker.published.host=127.0.0.1
      -D tusker.published.datanode.port=${TUSKER_PORT_9966:-9966}
      -D tusker.published.datanode.ipc.port=${TUSKER_PORT_9967:-9967}
      -D tusker.published.datanode.http.port=${TUSKER_PORT_9964:-9964}
    volumes:
      - ./conf:/conf:ro
      - user2-logs:/opt/hadoop/logs
      - user2-datanode:/data/dfs/data
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready datanode
  user2-nodemanager:
    <<: *common1
    network_mode: service:user2
    pid: service:user2
    user: yarn
    command: |-
      yarn nodemanager
      -D yarn.nodemanager.address=0.0.0.0:8041
    volumes:
      - ./conf:/conf:ro
      - user2-logs:/opt/hadoop/logs
      - user2-nodemanager:/data/yarn
      - faults:/faults:ro
    healthcheck:
      <<: *common2
      test: test -e /dev/shm/tusker-ready || tusker container ready nodemanager
  shared-folder:
    <<: *common1
    user: root
    cap_add: [FOWNER]
    network_mode: none
    entrypoint: [chmod, '777', /shared]
    volumes:
      - ./shared:/shared
volumes:
  home:
  cj-logs:
  cj-namenode:
  faults:
  cj-secondarynamenode:
  cj-resourcemanager:
  user1-logs:
  user1-datanode:
  user1-nodemanager:
  user2-logs:
  user2-datanode:
  user2-nodemanager:
