<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="5"
	failures="2"
	disabled="1"
	skipped="1"
	hostname=""
	time="0"
	timestamp="2027-01-02T11:26:23"
	>
	<testcase name="starts [rr:REQ-1]" classname="starts [rr:REQ-1]" time="0.00196412" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="stops" classname="stops" time="0.00361071" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="on_rig" classname="on_rig" time="0.00483269" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="drift" classname="drift" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="hangs" classname="hangs" time="0.201768" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
</testsuite>
