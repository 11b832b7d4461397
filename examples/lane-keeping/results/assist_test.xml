<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="0" disabled="0" errors="0" time="0" timestamp="2027-01-02T13:32:12.200" name="AllTests">
  <testsuite name="Torque" tests="3" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T13:32:12.200">
    <testcase name="DeadBand" file="tests/assist_test.cc" line="13" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Torque">
      <properties>
        <property name="lobster-tracing" value="Assist.Torque"/>
        <property name="given" value="an offset of 0.25 m to either side"/>
        <property name="then" value="no torque is requested"/>
      </properties>
    </testcase>
    <testcase name="TowardsCentre" file="tests/assist_test.cc" line="21" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Torque">
      <properties>
        <property name="lobster-tracing" value="Assist.Torque"/>
        <property name="given" value="a driver who does not steer"/>
        <property name="when" value="the vehicle drifts 0.75 m to either side"/>
        <property name="then" value="2 Nm are requested towards the centre"/>
      </properties>
    </testcase>
    <testcase name="GivenLargeOffset_ExpectLimit" file="tests/assist_test.cc" line="32" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Torque">
      <properties>
        <property name="lobster-tracing" value="Assist.TorqueLimit"/>
      </properties>
    </testcase>
  </testsuite>
  <testsuite name="Camera" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T13:32:12.200">
    <testcase name="GivenCorrection_WhenLaneIsLost_ExpectNoTorque" file="tests/assist_test.cc" line="38" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Camera">
      <properties>
        <property name="lobster-tracing" value="Assist.LaneLost"/>
      </properties>
    </testcase>
    <testcase name="GivenOffsetIsNotANumber_ExpectNoTorque" file="tests/assist_test.cc" line="45" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Camera">
      <properties>
        <property name="lobster-tracing" value="Assist.LaneLost"/>
      </properties>
    </testcase>
  </testsuite>
  <testsuite name="Driver" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T13:32:12.200">
    <testcase name="TakesOverAndHandsBack" file="tests/assist_test.cc" line="52" status="run" result="completed" time="0" timestamp="2027-01-02T13:32:12.200" classname="Driver">
      <properties>
        <property name="lobster-tracing" value="Assist.Override@2"/>
        <property name="test-spec" value="//specs:override"/>
      </properties>
    </testcase>
  </testsuite>
</testsuites>
