<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-scheduler-stream</artifactId>
  <description>The scheduler: its ledger, policy and placement.</description>

  <dependencies>
    <dependency>
      <groupId>org.millrace</groupId>
      <artifactId>millrace-owner</artifactId>
    </dependency>
  </dependencies>
</project>
