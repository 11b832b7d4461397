<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="rate" time="0.002245" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="ci-host">
		<testcase name="adult" time="0.000961" classname="test"/>
	</testsuite>
	<!-- tests 2 -->
	<!-- suites 0 -->
	<!-- pass 1 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 122.205962 -->
</testsuites>
