<testsuite name="Mocha Tests" tests="4" failures="0" errors="2" skipped="0" timestamp="Sat, 02 Jan 2027 11:26:41 GMT" time="0.003">
<testcase classname="pump" name="starts [rr:REQ-1]" file="/src/app/mo/pump.js" time="0.001"/>
<testcase classname="pump" name="stops" file="/src/app/mo/pump.js" time="0"><failure>too fast
Error: too fast
    at Context.&#x3C;anonymous&#x3E; (mo/pump.js:1:77)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="pump" name="on rig" file="/src/app/mo/pump.js" time="0"><skipped/></testcase>
<testcase classname="valve" name="opens" file="/src/app/mo/pump.js" time="0"/>
<testcase classname="valve" name="&#x22;after all&#x22; hook for &#x22;opens&#x22;" file="/src/app/mo/pump.js" time="0"><failure>stuck
Error: stuck
    at Context.&#x3C;anonymous&#x3E; (mo/pump.js:2:41)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
</testsuite>
