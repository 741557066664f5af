<?xml version="1.0" encoding="UTF-8"?>
<!-- For a long-lived command that has no home folder, and leaves its log to whoever started it. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>

  <logger name="org.millrace" level="WARN"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
