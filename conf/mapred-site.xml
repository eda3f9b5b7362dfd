<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings for MapReduce. They override core-site.xml and hdfs-site.xml. -->
<configuration>
</configuration>
