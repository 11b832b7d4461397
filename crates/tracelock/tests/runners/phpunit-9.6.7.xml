<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="/src/app/tests" tests="8" assertions="4" errors="2" warnings="1" failures="1" skipped="2" time="0.011072">
    <testsuite name="PumpTest" file="/src/app/tests/PumpTest.php" tests="8" assertions="4" errors="2" warnings="1" failures="1" skipped="2" time="0.011072">
      <testsuite name="PumpTest::testRate" tests="2" assertions="2" errors="0" warnings="0" failures="1" skipped="0" time="0.007288">
        <testcase name="testRate with data set &quot;adult [rr:REQ-1]&quot;" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="4" assertions="1" time="0.004139"/>
        <testcase name="testRate with data set &quot;child&quot;" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="4" assertions="1" time="0.003149">
          <failure type="PHPUnit\Framework\ExpectationFailedException">PumpTest::testRate with data set "child" (0)
Failed asserting that 0 is greater than 0.

/src/app/tests/PumpTest.php:4</failure>
        </testcase>
      </testsuite>
      <testcase name="testStarts" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="7" assertions="1" time="0.002917"/>
      <testcase name="testThrows" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="8" assertions="0" time="0.000257">
        <error type="Exception">PumpTest::testThrows
Exception: stuck

/src/app/tests/PumpTest.php:8</error>
      </testcase>
      <testcase name="testOnRig" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="9" assertions="0" time="0.000247">
        <skipped/>
      </testcase>
      <testcase name="testLater" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="10" assertions="0" time="0.000209">
        <skipped/>
      </testcase>
      <testcase name="testWarns" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="11" assertions="1" time="0.000135">
        <warning type="PHPUnit\Framework\Warning">PumpTest::testWarns
odd</warning>
      </testcase>
      <testcase name="testNothing" class="PumpTest" classname="PumpTest" file="/src/app/tests/PumpTest.php" line="12" assertions="0" time="0.000018">
        <error type="PHPUnit\Framework\RiskyTestError">PumpTest::testNothing
This test did not perform any assertions

/src/app/tests/PumpTest.php:12</error>
      </testcase>
    </testsuite>
  </testsuite>
</testsuites>
