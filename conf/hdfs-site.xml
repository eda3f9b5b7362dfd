<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings for HDFS. They override core-site.xml. -->
<configuration>
  <property>
    <name>dfs.replication</name>
    <value>2</value>
  </property>
</configuration>
