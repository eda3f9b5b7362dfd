<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings for YARN. They override the other three files. -->
<configuration>
  <property>
    <name>yarn.nodemanager.aux-services</name>
    <value>mapreduce_shuffle</value>
  </property>
</configuration>
