<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="10" failures="3" errors="0" time="3.240986">
	<testsuite tests="10" failures="3" time="0.008000" name="example.com/pump" timestamp="2027-01-02T11:26:24Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/pump" name="TestStops" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestStops&#xA;    pump_test.go:5: too fast&#xA;--- FAIL: TestStops (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/pump" name="TestRate" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestRate&#xA;=== CONT  TestRate&#xA;    pump_test.go:7: after the subtests&#xA;--- FAIL: TestRate (0.00s)&#xA;=== RUN   TestRate/adult&#xA;    --- PASS: TestRate/adult (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/pump" name="TestPrimes" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestPrimes&#xA;    pump_test.go:8: dry&#xA;--- FAIL: TestPrimes (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/pump" name="TestOnRig" time="0.000000">
			<skipped message="=== RUN   TestOnRig&#xA;    pump_test.go:6: no rig&#xA;--- SKIP: TestOnRig (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/pump" name="TestAllSkipped/rig" time="0.000000">
			<skipped message="=== RUN   TestAllSkipped/rig&#xA;    pump_test.go:9: &#xA;    --- SKIP: TestAllSkipped/rig (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/pump" name="TestStarts/[rr:REQ-1]" time="0.000000"></testcase>
		<testcase classname="example.com/pump" name="TestStarts/cold_[rr:REQ-2]" time="0.000000"></testcase>
		<testcase classname="example.com/pump" name="TestStarts" time="0.000000"></testcase>
		<testcase classname="example.com/pump" name="TestRate/adult" time="0.000000"></testcase>
		<testcase classname="example.com/pump" name="TestAllSkipped" time="0.000000"></testcase>
	</testsuite>
</testsuites>