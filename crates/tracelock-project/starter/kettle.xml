<?xml version="1.0" encoding="UTF-8"?>
<!-- Sample results from `tracelock init`; no test was run. Delete this file once your runner writes its own. -->
<testsuites>
  <testsuite name="kettle">
    <testcase classname="Boil" name="switches_off_at_100_degrees"/>
    <testcase classname="Boil" name="stays_off_while_cooling"/>
    <testcase classname="Level" name="refuses_to_heat_when_empty">
      <properties>
        <property name="requirement" value="REQ-2"/>
      </properties>
    </testcase>
  </testsuite>
</testsuites>
