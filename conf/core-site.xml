<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings for every component. Addresses are added for you: see docs/cluster.md. -->
<configuration>
  <!-- quick: a dead node shows within seconds. stock: Apache Hadoop's timing. -->
  <property>
    <name>tusker.timing</name>
    <value>quick</value>
  </property>
</configuration>
