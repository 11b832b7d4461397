<?xml version="1.0" encoding="UTF-8"?>
<robot generator="Robot 7.5.1 (Python 3.11.7 on linux)" generated="2027-01-02T11:25:24.391936" rpa="false" schemaversion="5">
<suite id="s1" name="Tests" source="/src/app/tests">
<suite id="s1-s1" name="Pump" source="/src/app/tests/pump.robot">
<test id="s1-s1-t1" name="Starts" line="4">
<kw name="Check Rates">
<for flavor="IN">
<iter>
<if>
<branch type="IF" condition="${rate} &gt; 1">
<kw name="No Operation" owner="BuiltIn">
<doc>Does absolutely nothing.</doc>
<status status="NOT RUN" start="2027-01-02T11:25:24.436684" elapsed="0.000034"/>
</kw>
<status status="NOT RUN" start="2027-01-02T11:25:24.435923" elapsed="0.000878"/>
</branch>
<status status="PASS" start="2027-01-02T11:25:24.435899" elapsed="0.000932"/>
</if>
<var name="${rate}">1</var>
<status status="PASS" start="2027-01-02T11:25:24.435851" elapsed="0.001005"/>
</iter>
<iter>
<if>
<branch type="IF" condition="${rate} &gt; 1">
<kw name="No Operation" owner="BuiltIn">
<doc>Does absolutely nothing.</doc>
<status status="PASS" start="2027-01-02T11:25:24.437212" elapsed="0.000297"/>
</kw>
<status status="PASS" start="2027-01-02T11:25:24.437041" elapsed="0.000508"/>
</branch>
<status status="PASS" start="2027-01-02T11:25:24.437021" elapsed="0.000553"/>
</if>
<var name="${rate}">2</var>
<status status="PASS" start="2027-01-02T11:25:24.436985" elapsed="0.000613"/>
</iter>
<var>${rate}</var>
<value>1</value>
<value>2</value>
<status status="PASS" start="2027-01-02T11:25:24.435539" elapsed="0.002096"/>
</for>
<status status="PASS" start="2027-01-02T11:25:24.435253" elapsed="0.002447"/>
</kw>
<tag>REQ-1</tag>
<status status="PASS" start="2027-01-02T11:25:24.433748" elapsed="0.004076"/>
</test>
<test id="s1-s1-t2" name="Stops" line="7">
<kw name="Fail" owner="BuiltIn">
<msg time="2027-01-02T11:25:24.439860" level="FAIL">too fast</msg>
<arg>too fast</arg>
<doc>Fails the test or task with the given message and optionally alters its tags.</doc>
<status status="FAIL" start="2027-01-02T11:25:24.439432" elapsed="0.000613">too fast</status>
</kw>
<status status="FAIL" start="2027-01-02T11:25:24.438742" elapsed="0.001463">too fast</status>
</test>
<test id="s1-s1-t3" name="On The Rig" line="9">
<kw name="Skip" owner="BuiltIn">
<msg time="2027-01-02T11:25:24.442159" level="SKIP">no rig</msg>
<arg>no rig</arg>
<doc>Stops the current test or task and sets its status to SKIP.</doc>
<status status="SKIP" start="2027-01-02T11:25:24.441820" elapsed="0.000426">no rig</status>
</kw>
<status status="SKIP" start="2027-01-02T11:25:24.441132" elapsed="0.001252">no rig</status>
</test>
<test id="s1-s1-t4" name="Primes" line="11">
<kw name="Should Be Equal" owner="BuiltIn">
<msg time="2027-01-02T11:25:24.445035" level="FAIL">no != yes</msg>
<arg>${PRIMED}</arg>
<arg>yes</arg>
<doc>Fails if the given objects are unequal.</doc>
<status status="FAIL" start="2027-01-02T11:25:24.444572" elapsed="0.000544">no != yes</status>
</kw>
<status status="FAIL" start="2027-01-02T11:25:24.443009" elapsed="0.002265">no != yes</status>
</test>
<status status="FAIL" start="2027-01-02T11:25:24.431212" elapsed="0.014870"/>
</suite>
<suite id="s1-s2" name="Valve" source="/src/app/tests/valve.robot">
<test id="s1-s2-t1" name="Opens" line="4">
<kw name="No Operation" owner="BuiltIn">
<doc>Does absolutely nothing.</doc>
<status status="PASS" start="2027-01-02T11:25:24.449792" elapsed="0.000269"/>
</kw>
<status status="PASS" start="2027-01-02T11:25:24.448799" elapsed="0.001373"/>
</test>
<kw name="Fail" owner="BuiltIn" type="TEARDOWN">
<msg time="2027-01-02T11:25:24.451291" level="FAIL">stuck</msg>
<arg>stuck</arg>
<doc>Fails the test or task with the given message and optionally alters its tags.</doc>
<status status="FAIL" start="2027-01-02T11:25:24.450929" elapsed="0.000446">stuck</status>
</kw>
<status status="FAIL" start="2027-01-02T11:25:24.447229" elapsed="0.004211">Suite teardown failed:
stuck</status>
</suite>
<status status="FAIL" start="2027-01-02T11:25:24.392962" elapsed="0.059698"/>
</suite>
<statistics>
<total>
<stat pass="1" fail="3" skip="1">All Tests</stat>
</total>
<tag>
<stat pass="1" fail="0" skip="0">REQ-1</stat>
</tag>
<suite>
<stat name="Tests" id="s1" pass="1" fail="3" skip="1">Tests</stat>
<stat name="Pump" id="s1-s1" pass="1" fail="2" skip="1">Tests.Pump</stat>
<stat name="Valve" id="s1-s2" pass="0" fail="1" skip="0">Tests.Valve</stat>
</suite>
</statistics>
<errors>
</errors>
</robot>
