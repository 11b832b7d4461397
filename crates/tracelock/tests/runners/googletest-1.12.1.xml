<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="1" disabled="1" errors="0" time="0" timestamp="2027-01-02T11:26:23.432" name="AllTests">
  <testsuite name="Pump" tests="4" failures="1" disabled="1" skipped="1" errors="0" time="0" timestamp="2027-01-02T11:26:23.432">
    <testcase name="Starts" file="pump_test.cc" line="3" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.432" classname="Pump">
      <properties>
        <property name="requirement" value="REQ-1"/>
      </properties>
    </testcase>
    <testcase name="Stops" file="pump_test.cc" line="4" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.432" classname="Pump">
      <failure message="pump_test.cc:4&#x0A;Expected equality of these values:&#x0A;  1&#x0A;  2" type=""><![CDATA[pump_test.cc:4
Expected equality of these values:
  1
  2]]></failure>
    </testcase>
    <testcase name="OnRig" file="pump_test.cc" line="5" status="run" result="skipped" time="0" timestamp="2027-01-02T11:26:23.432" classname="Pump">
      <skipped message="pump_test.cc:5&#x0A;no rig"><![CDATA[pump_test.cc:5
no rig]]></skipped>
    </testcase>
    <testcase name="DISABLED_Drift" file="pump_test.cc" line="6" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Pump" />
  </testsuite>
  <testsuite name="Valve" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T11:26:23.432">
    <testcase name="Opens" file="pump_test.cc" line="12" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.432" classname="Valve" />
  </testsuite>
  <testsuite name="Again" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T11:26:23.432">
    <testcase name="Primes" file="pump_test.cc" line="13" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.432" classname="Again" />
  </testsuite>
  <testsuite name="Adult/Rate" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T11:26:23.433">
    <testcase name="IsPositive/0" value_param="1" file="pump_test.cc" line="8" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.433" classname="Adult/Rate" />
    <testcase name="IsPositive/1" value_param="2" file="pump_test.cc" line="8" status="run" result="completed" time="0" timestamp="2027-01-02T11:26:23.433" classname="Adult/Rate" />
  </testsuite>
</testsuites>
