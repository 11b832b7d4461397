<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="pump" time="0.004398" disabled="0" errors="0" tests="5" failures="1" skipped="2" hostname="ci-host">
		<testcase name="starts [rr:REQ-1]" time="0.000939" classname="test"/>
		<testcase name="stops" time="0.001143" classname="test" failure="1 == 2">
			<failure type="testCodeFailure" message="1 == 2">
Error [ERR_TEST_FAILURE]: 1 == 2
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: 1 == 2
      at TestContext.&lt;anonymous> (/src/app/nt/pump.test.js:2:77)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 1,
    expected: 2,
    operator: '=='
  }
}
			</failure>
		</testcase>
		<testcase name="on rig" time="0.000140" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="later" time="0.000212" classname="test">
			<skipped type="todo" message="true"/>
		</testcase>
		<testsuite name="alarm" time="0.000316" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="ci-host">
			<testcase name="rings" time="0.000163" classname="test"/>
		</testsuite>
	</testsuite>
	<testsuite name="valve" time="0.000407" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="ci-host">
		<testcase name="starts" time="0.000179" classname="test"/>
	</testsuite>
	<testcase name="top" time="0.000245" classname="test"/>
	<!-- tests 7 -->
	<!-- suites 3 -->
	<!-- pass 4 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 144.578629 -->
</testsuites>
