<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="app.PumpTest" time="0.13" tests="8" errors="2" skipped="1" failures="3">
  <properties>
    <property name="java.specification.version" value="17"/>
    <property name="sun.jnu.encoding" value="UTF-8"/>
    <property name="java.class.path" value="/src/app/target/test-classes:/src/app/target/classes:/opt/m2/junit/junit/4.x/junit-4.x.jar:/opt/m2/org/hamcrest/hamcrest/debian/hamcrest-debian.jar:"/>
    <property name="java.vm.vendor" value="Debian"/>
    <property name="sun.arch.data.model" value="64"/>
    <property name="java.vendor.url" value="https://tracker.debian.org/openjdk-17"/>
    <property name="os.name" value="Linux"/>
    <property name="java.vm.specification.version" value="17"/>
    <property name="sun.java.launcher" value="SUN_STANDARD"/>
    <property name="sun.boot.library.path" value="/usr/lib/jvm/java-17-openjdk-amd64/lib"/>
    <property name="sun.java.command" value="/src/app/target/surefire/surefirebooter1640628730570130418.jar /src/app/target/surefire 2027-01-02T11-27-12_233-jvmRun1 surefire5612089054805156062tmp surefire_017783681933384711956tmp"/>
    <property name="jdk.debug" value="release"/>
    <property name="surefire.test.class.path" value="/src/app/target/test-classes:/src/app/target/classes:/opt/m2/junit/junit/4.x/junit-4.x.jar:/opt/m2/org/hamcrest/hamcrest/debian/hamcrest-debian.jar:"/>
    <property name="sun.cpu.endian" value="little"/>
    <property name="user.home" value="/home/ci"/>
    <property name="user.language" value="en"/>
    <property name="java.specification.vendor" value="Oracle Corporation"/>
    <property name="java.version.date" value="2025-04-15"/>
    <property name="java.home" value="/usr/lib/jvm/java-17-openjdk-amd64"/>
    <property name="file.separator" value="/"/>
    <property name="basedir" value="/src/app"/>
    <property name="java.vm.compressedOopsMode" value="Zero based"/>
    <property name="line.separator" value="&#10;"/>
    <property name="java.vm.specification.vendor" value="Oracle Corporation"/>
    <property name="java.specification.name" value="Java Platform API Specification"/>
    <property name="surefire.real.class.path" value="/src/app/target/surefire/surefirebooter1640628730570130418.jar"/>
    <property name="sun.management.compiler" value="HotSpot 64-Bit Tiered Compilers"/>
    <property name="java.runtime.version" value="17.0.15+6-Debian-1deb12u1"/>
    <property name="user.name" value="root"/>
    <property name="path.separator" value=":"/>
    <property name="os.version" value="7.3.0-fc-v793"/>
    <property name="java.runtime.name" value="OpenJDK Runtime Environment"/>
    <property name="file.encoding" value="UTF-8"/>
    <property name="java.vm.name" value="OpenJDK 64-Bit Server VM"/>
    <property name="localRepository" value="/opt/m2"/>
    <property name="java.vendor.url.bug" value="https://bugs.debian.org/openjdk-17"/>
    <property name="java.io.tmpdir" value="/tmp"/>
    <property name="java.version" value="17.0.15"/>
    <property name="surefire.rerunFailingTestsCount" value="1"/>
    <property name="user.dir" value="/src/app"/>
    <property name="os.arch" value="amd64"/>
    <property name="java.vm.specification.name" value="Java Virtual Machine Specification"/>
    <property name="native.encoding" value="UTF-8"/>
    <property name="java.library.path" value="/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib"/>
    <property name="java.vm.info" value="mixed mode, sharing"/>
    <property name="java.vendor" value="Debian"/>
    <property name="java.vm.version" value="17.0.15+6-Debian-1deb12u1"/>
    <property name="java.specification.maintenance.version" value="1"/>
    <property name="sun.io.unicode.encoding" value="UnicodeLittle"/>
    <property name="maven.repo.local" value="/opt/m2"/>
    <property name="java.class.version" value="61.0"/>
  </properties>
  <testcase name="breaks" classname="app.PumpTest" time="0.013">
    <error message="stuck" type="java.lang.IllegalStateException">java.lang.IllegalStateException: stuck
	at app.PumpTest.breaks(PumpTest.java:6)
</error>
    <rerunError message="stuck" type="java.lang.IllegalStateException">
      <stackTrace>java.lang.IllegalStateException: stuck
	at app.PumpTest.breaks(PumpTest.java:6)
</stackTrace>
    </rerunError>
  </testcase>
  <testcase name="primes" classname="app.PumpTest" time="0">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at app.PumpTest.primes(PumpTest.java:8)
</stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="starts" classname="app.PumpTest" time="0"/>
  <testcase name="onRig" classname="app.PumpTest" time="0">
    <skipped message="no rig"/>
  </testcase>
  <testcase name="stops" classname="app.PumpTest" time="0.007">
    <failure message="too fast" type="java.lang.AssertionError">java.lang.AssertionError: too fast
	at app.PumpTest.stops(PumpTest.java:5)
</failure>
    <rerunFailure message="too fast" type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError: too fast
	at app.PumpTest.stops(PumpTest.java:5)
</stackTrace>
    </rerunFailure>
  </testcase>
</testsuite>