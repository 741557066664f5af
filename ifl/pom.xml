<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-ifl</artifactId>
  <description>The public Java client.</description>

  <dependencies>
    <dependency>
      <groupId>org.millrace</groupId>
      <artifactId>millrace-model</artifactId>
      <exclusions>
        <!-- Only servers work out calendars. -->
        <exclusion>
          <groupId>org.mnode.ical4j</groupId>
          <artifactId>ical4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-client</artifactId>
    </dependency>
  </dependencies>
</project>
