<?xml version="1.0" encoding="UTF-8"?>
<!-- A command prints only its own words. A daemon switches to logback-daemon.xml. -->
<configuration>
  <root level="OFF"/>
</configuration>
