<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="1" time="0.435">
  <testsuite name="jest/pump.test.js" errors="0" failures="1" skipped="1" timestamp="2027-01-02T11:28:49" time="0.239" tests="3">
    <testcase classname="pump" name="starts [rr:REQ-1]" time="0.002">
    </testcase>
    <testcase classname="pump" name="stops" time="0.003">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/src/app/jest/pump.test.js:1:84)
    at Promise.finally.completed (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/app/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/app/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/app/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/app/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="pump" name="on rig" time="0">
      <skipped/>
    </testcase>
  </testsuite>
  <testsuite name="jest/broken.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="jest/broken.test.js" time="0">
      <error>  ● Test suite failed to run

    Cannot find module &apos;nope&apos; from &apos;jest/broken.test.js&apos;

    &gt; 1 | require(&apos;nope&apos;)
        | ^
      2 |

      at Resolver._throwModNotFoundError (node_modules/jest-resolve/build/index.js:1031:11)
      at Object.require (jest/broken.test.js:1:1)
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="jest/broken.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/src/app/jest/broken.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;nope&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;nope&apos; from &apos;jest/broken.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>