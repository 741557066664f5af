<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-projections</artifactId>
  <description>Read models, queries and accounting, built from events.</description>

  <dependencies>
    <dependency>
      <groupId>org.millrace</groupId>
      <artifactId>millrace-commands</artifactId>
    </dependency>
    <dependency>
      <groupId>org.millrace</groupId>
      <artifactId>millrace-scheduler-stream</artifactId>
    </dependency>
    <dependency>
      <groupId>org.pcollections</groupId>
      <artifactId>pcollections</artifactId>
      <version>4.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
