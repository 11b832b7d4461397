<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="9" skipped="0" failures="2" errors="0" uuid="594b4c49-8c92-49fc-b225-e526001edc1a" timestamp="2027-01-02T11:25:35.986+00:00" time="0.073">
    <testsuite name="pump-core" tests="3" skipped="0" errors="0" failures="1">
        <testcase name="tests::refuses" classname="pump-core" timestamp="2027-01-02T11:25:35.987+00:00" time="0.010"/>
        <testcase name="tests::starts" classname="pump-core" timestamp="2027-01-02T11:25:35.987+00:00" time="0.015"/>
        <testcase name="tests::stops" classname="pump-core" timestamp="2027-01-02T11:25:35.997+00:00" time="0.010">
            <failure message="thread &apos;tests::stops&apos; (501) panicked at pump-core/src/lib.rs:12:64" type="test failure with exit code 101">thread &apos;tests::stops&apos; (501) panicked at pump-core/src/lib.rs:12:64:
assertion `left == right` failed
  left: 1
 right: 2
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-02T11:25:36.012+00:00" time="0.012" message="thread &apos;tests::stops&apos; (507) panicked at pump-core/src/lib.rs:12:64" type="test failure with exit code 101">thread &apos;tests::stops&apos; (507) panicked at pump-core/src/lib.rs:12:64:
assertion `left == right` failed
  left: 1
 right: 2
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::ghost ... ok
test tests::stops ... FAILED

failures:

failures:
    tests::stops

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::stops&apos; (507) panicked at pump-core/src/lib.rs:12:64:
assertion `left == right` failed
  left: 1
 right: 2
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test tests::ghost ... ok
test tests::stops ... FAILED

failures:

failures:
    tests::stops

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;tests::stops&apos; (501) panicked at pump-core/src/lib.rs:12:64:
assertion `left == right` failed
  left: 1
 right: 2
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
    <testsuite name="pump-core::smoke" tests="2" skipped="0" errors="0" failures="0">
        <testcase name="opens" classname="pump-core::smoke" timestamp="2027-01-02T11:25:36.002+00:00" time="0.007"/>
        <testcase name="primes" classname="pump-core::smoke" timestamp="2027-01-02T11:25:36.020+00:00" time="0.011">
            <flakyFailure timestamp="2027-01-02T11:25:36.009+00:00" time="0.009" message="thread &apos;primes&apos; (505) panicked at pump-core/tests/smoke.rs:2:23" type="test failure with exit code 101">thread &apos;primes&apos; (505) panicked at pump-core/tests/smoke.rs:2:23:
assertion `left != right` failed
  left: Ok(&quot;1&quot;)
 right: Ok(&quot;1&quot;)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test primes ... FAILED

failures:

failures:
    primes

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;primes&apos; (505) panicked at pump-core/tests/smoke.rs:2:23:
assertion `left != right` failed
  left: Ok(&quot;1&quot;)
 right: Ok(&quot;1&quot;)
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
    <testsuite name="valve" tests="3" skipped="0" errors="0" failures="0">
        <testcase name="a_closes" classname="valve" timestamp="2027-01-02T11:25:36.023+00:00" time="0.013"/>
        <testcase name="b_seals" classname="valve" timestamp="2027-01-02T11:25:36.031+00:00" time="0.008"/>
        <testcase name="c_vents" classname="valve" timestamp="2027-01-02T11:25:36.037+00:00" time="0.013"/>
    </testsuite>
    <testsuite name="valve::smoke" tests="1" skipped="0" errors="0" failures="1">
        <testcase name="opens" classname="valve::smoke" timestamp="2027-01-02T11:25:36.039+00:00" time="0.008">
            <failure message="thread &apos;opens&apos; (516) panicked at valve/tests/smoke.rs:1:22" type="test failure with exit code 101">thread &apos;opens&apos; (516) panicked at valve/tests/smoke.rs:1:22:
stuck
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-02T11:25:36.049+00:00" time="0.011" message="thread &apos;opens&apos; (518) panicked at valve/tests/smoke.rs:1:22" type="test failure with exit code 101">thread &apos;opens&apos; (518) panicked at valve/tests/smoke.rs:1:22:
stuck
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test opens ... FAILED

failures:

failures:
    opens

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;opens&apos; (518) panicked at valve/tests/smoke.rs:1:22:
stuck
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test opens ... FAILED

failures:

failures:
    opens

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;opens&apos; (516) panicked at valve/tests/smoke.rs:1:22:
stuck
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
</testsuites>
