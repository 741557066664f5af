<?xml version="1.0" encoding="UTF-8"?>
<!-- At most 50 MB: the current file and four old ones. -->
<configuration>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${millrace.log}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${millrace.log}.%i</fileNamePattern>
      <minIndex>1</minIndex>
      <maxIndex>4</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>10MB</maxFileSize>
      <checkIncrement>1 second</checkIncrement>
    </triggeringPolicy>
    <encoder>
      <pattern>%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %message%n</pattern>
    </encoder>
  </appender>

  <logger name="org.millrace" level="INFO"/>
  <!-- Every first start would warn, many times, that Kafka's own topics already exist. -->
  <logger name="kafka.server.DefaultAutoTopicCreationManager" level="ERROR"/>
  <!-- It warns of every retry, and the first write of a transaction often needs one. -->
  <logger name="org.apache.kafka.clients.producer.internals.Sender" level="ERROR"/>
  <!-- A server that is alone has no other to keep its standbys. -->
  <logger name="org.apache.kafka.streams.processor.internals.assignment.DefaultStandbyTaskAssignor" level="ERROR"/>
  <root level="${millrace.log.libraries:-WARN}">
    <appender-ref ref="file"/>
  </root>
</configuration>
