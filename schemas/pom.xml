<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-schemas</artifactId>
  <description>Commands, events and stored rows; their Avro codec; topic names; the registry client.</description>

  <dependencies>
    <dependency>
      <groupId>org.millrace</groupId>
      <artifactId>millrace-model</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- The client leaves it out of the model, and Maven applies that to every module that also has the client. -->
    <dependency>
      <groupId>org.mnode.ical4j</groupId>
      <artifactId>ical4j</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
