<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="pump" errors="1" failures="2" tests="5" hostname="tbd" time="0.000" timestamp="2027-01-02T11:28:50Z">
    <properties>
      <property name="filters" value="~should fail ~known bug ~no assertion ~[.]"/>
    </properties>
    <testcase classname="pump.global" name="starts [rr:REQ-1]" time="0.000" status="run"/>
    <testcase classname="pump.global" name="stops" time="0.000" status="run">
      <failure message="1 == 2" type="REQUIRE">
FAILED:
  REQUIRE( 1 == 2 )
at c2.cc:4
      </failure>
    </testcase>
    <testcase classname="pump.global" name="rate/adult" time="0.000" status="run"/>
    <testcase classname="pump.global" name="rate/child" time="0.000" status="run">
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at c2.cc:5
      </failure>
    </testcase>
    <testcase classname="pump.global" name="throws" time="0.000" status="run">
      <error type="TEST_CASE">
FAILED:
stuck
at c2.cc:10
      </error>
    </testcase>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
