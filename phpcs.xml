<?xml version="1.0"?>
<ruleset name="tracelock">
  <file>crates/tracelock-run/php</file>
  <file>examples/extensions/php</file>
  <rule ref="PSR12"/>
  <!-- The bridge is embedded in the binary and run as one script. -->
  <rule ref="PSR1">
    <exclude-pattern>crates/tracelock-run/php/*</exclude-pattern>
  </rule>
</ruleset>
