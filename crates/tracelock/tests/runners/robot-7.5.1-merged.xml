<?xml version="1.0" encoding="UTF-8"?>
<robot generator="Rebot 7.5.1 (Python 3.11.7 on linux)" generated="2027-01-02T11:25:25.655405" rpa="false" schemaversion="5">
<suite id="s1" name="Pump" source="/src/app/tests/pump.robot">
<test id="s1-t1" name="Starts" line="4">
<kw name="Check Rates">
<for flavor="IN">
<iter>
<if>
<branch type="IF" condition="${rate} &gt; 1">
<kw name="No Operation" owner="BuiltIn">
<doc>Does absolutely nothing.</doc>
<status status="NOT RUN" start="2027-01-02T11:25:25.085903" elapsed="0.000029"/>
</kw>
<status status="NOT RUN" start="2027-01-02T11:25:25.085511" elapsed="0.000480"/>
</branch>
<status status="PASS" start="2027-01-02T11:25:25.085490" elapsed="0.000540"/>
</if>
<var name="${rate}">1</var>
<status status="PASS" start="2027-01-02T11:25:25.085445" elapsed="0.000611"/>
</iter>
<iter>
<if>
<branch type="IF" condition="${rate} &gt; 1">
<kw name="No Operation" owner="BuiltIn">
<doc>Does absolutely nothing.</doc>
<status status="PASS" start="2027-01-02T11:25:25.086375" elapsed="0.000283"/>
</kw>
<status status="PASS" start="2027-01-02T11:25:25.086225" elapsed="0.000472"/>
</branch>
<status status="PASS" start="2027-01-02T11:25:25.086206" elapsed="0.000515"/>
</if>
<var name="${rate}">2</var>
<status status="PASS" start="2027-01-02T11:25:25.086173" elapsed="0.000572"/>
</iter>
<var>${rate}</var>
<value>1</value>
<value>2</value>
<status status="PASS" start="2027-01-02T11:25:25.085274" elapsed="0.001525"/>
</for>
<status status="PASS" start="2027-01-02T11:25:25.084965" elapsed="0.001896"/>
</kw>
<tag>REQ-1</tag>
<status status="PASS" start="2027-01-02T11:25:25.083784" elapsed="0.003173"/>
</test>
<test id="s1-t2" name="Stops" line="7">
<kw name="Fail" owner="BuiltIn">
<msg time="2027-01-02T11:25:25.402620" level="FAIL">too fast</msg>
<arg>too fast</arg>
<doc>Fails the test or task with the given message and optionally alters its tags.</doc>
<status status="FAIL" start="2027-01-02T11:25:25.402207" elapsed="0.000572">too fast</status>
</kw>
<status status="FAIL" start="2027-01-02T11:25:25.401509" elapsed="0.001438">*HTML* &lt;span class="merge"&gt;Test has been re-executed and results merged.&lt;/span&gt;&lt;hr&gt;&lt;span class="new-status"&gt;New status:&lt;/span&gt; &lt;span class="fail"&gt;FAIL&lt;/span&gt;&lt;br&gt;&lt;span class="new-message"&gt;New message:&lt;/span&gt; too fast&lt;br&gt;&lt;hr&gt;&lt;span class="old-status"&gt;Old status:&lt;/span&gt; &lt;span class="fail"&gt;FAIL&lt;/span&gt;&lt;br&gt;&lt;span class="old-message"&gt;Old message:&lt;/span&gt; too fast&lt;br&gt;</status>
</test>
<test id="s1-t3" name="On The Rig" line="9">
<kw name="Skip" owner="BuiltIn">
<msg time="2027-01-02T11:25:25.091348" level="SKIP">no rig</msg>
<arg>no rig</arg>
<doc>Stops the current test or task and sets its status to SKIP.</doc>
<status status="SKIP" start="2027-01-02T11:25:25.091049" elapsed="0.000372">no rig</status>
</kw>
<status status="SKIP" start="2027-01-02T11:25:25.090282" elapsed="0.001260">no rig</status>
</test>
<test id="s1-t4" name="Primes" line="11">
<kw name="Should Be Equal" owner="BuiltIn">
<arg>${PRIMED}</arg>
<arg>yes</arg>
<doc>Fails if the given objects are unequal.</doc>
<status status="PASS" start="2027-01-02T11:25:25.403452" elapsed="0.000452"/>
</kw>
<status status="PASS" start="2027-01-02T11:25:25.403148" elapsed="0.001318">*HTML* &lt;span class="merge"&gt;Test has been re-executed and results merged.&lt;/span&gt;&lt;hr&gt;&lt;span class="new-status"&gt;New status:&lt;/span&gt; &lt;span class="pass"&gt;PASS&lt;/span&gt;&lt;br&gt;&lt;hr&gt;&lt;span class="old-status"&gt;Old status:&lt;/span&gt; &lt;span class="fail"&gt;FAIL&lt;/span&gt;&lt;br&gt;&lt;span class="old-message"&gt;Old message:&lt;/span&gt; no != yes&lt;br&gt;</status>
</test>
<status status="FAIL" elapsed="0.007189"/>
</suite>
<statistics>
<total>
<stat pass="2" fail="1" skip="1">All Tests</stat>
</total>
<tag>
<stat pass="1" fail="0" skip="0">REQ-1</stat>
</tag>
<suite>
<stat name="Pump" id="s1" pass="2" fail="1" skip="1">Pump</stat>
</suite>
</statistics>
<errors>
</errors>
</robot>
