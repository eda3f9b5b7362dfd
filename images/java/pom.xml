<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that Java jobs need: mvn dependency:copy-dependencies -DoutputDirectory=DIR -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tusker</groupId>
  <artifactId>java-jobs</artifactId>
  <version>1</version>

  <properties>
    <hadoop.version>3.5.0</hadoop.version>
    <includeScope>runtime</includeScope>
    <!-- Only Hadoop's own daemons, and clusters with Kerberos, use these. -->
    <excludeGroupIds>com.microsoft.sqlserver,com.zaxxer,net.java.dev.jna,org.apache.curator,org.apache.zookeeper,org.bouncycastle,org.ehcache,org.jline</excludeGroupIds>
  </properties>

  <!-- Maven would otherwise mix releases of Jackson that do not work together. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.18.6</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-app</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-jobclient</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
  </dependencies>
</project>
