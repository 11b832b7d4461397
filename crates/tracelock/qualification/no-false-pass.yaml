user_needs:
  - id: UN-1
    title: No false pass
    rationale: a requirement is reported as proven although it is not.

requirements:
  - id: REQ-101
    title: Failed evidence
    description: >-
      A case that fails shall keep its requirement from VERIFIED, wherever in a result file the failure is recorded.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - evidence/failures-in-odd-places
          - evidence/target-scope
          - formats/junit-hidden-failures
          - formats/robot-teardown
          - formats/cucumber-background
          - false-passes/suite-level-error
          - false-passes/one-pass-one-failure
          - false-passes/failing-record-beside-functions
          - false-passes/record-drops-out
  - id: REQ-102
    title: Skipped evidence
    description: >-
      A case that is skipped, blocked, not run or waived by its rig shall keep its requirement from VERIFIED.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - false-passes/googletest-notrun
          - false-passes/namesake-of-skipped-test
          - views/records-that-are-no-pass
          - waivers/waived-record
          - score/disabled-test
  - id: REQ-103
    title: Absent evidence
    description: >-
      A case that a claim or a lock expects, and that has no result, shall keep its requirement from VERIFIED.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - gate/deleted-test
          - attribution/absent-states
          - evidence/absent-shard
          - evidence/absent-run
          - feeds/missing
          - score/gate-deleted-test
  - id: REQ-104
    title: Sets that could shrink
    description: >-
      The gate shall fail on a set that could lose a case unnoticed, unless it is told that no lock is wanted.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - gate/unpinned
          - gate/drift
  - id: REQ-105
    title: Flaky evidence
    description: >-
      Under default settings, a pass that follows a failure of the same case shall keep its requirement from VERIFIED.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - evidence/attempts
          - false-passes/fail-then-pass-in-one-file
          - false-passes/flaky-failure
          - store/flaky-on-one-build
  - id: REQ-106
    title: Stale evidence
    description: >-
      A pass of another build, past its feed's age, or stored under other text shall keep its requirement from
      VERIFIED.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - feeds/max-age
          - store/current-build
          - store/stale-requirement
          - false-passes/reworded-after-junit
          - exchange/manual-sheet
          - exchange/manual-procedure
          - false-passes/old-report-ingested-again
          - trlc/tag-versions
  - id: REQ-107
    title: Unreadable evidence
    description: >-
      A result file that is empty, cut off or in a foreign format shall give no pass, and shall fail the gate.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - false-passes/junit-cut-in-failure
          - false-passes/junit-cut-in-testcase
          - false-passes/junit-malformed-before-failure
          - false-passes/empty-file-erases-nothing
          - false-passes/html-page-erases-nothing
          - verdicts/unreadable-cap
          - gate/tainted
          - formats/libtest-crash
  - id: REQ-108
    title: Reworded requirements
    description: >-
      A requirement whose text has changed since it was locked shall not be VERIFIED until someone has reviewed it.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - lock/fingerprint
          - lock/reviewed
          - lock/suspect-child
          - lock/rename-keeps-suspect
          - score/lobster-reworded-requirement
  - id: REQ-109
    title: The right test
    description: >-
      A result shall count only for the test that it is of, and not for one with a similar name.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - false-passes/namesake-fails
          - false-passes/namesake-in-other-module
          - false-passes/namesake-of-absent-test
          - false-passes/unrelated-cucumber-scenario
          - false-passes/unrelated-robot-test
          - false-passes/retired-test
  - id: REQ-110
    title: The gate
    description: >-
      The gate shall pass only if every requirement in scope is verified, waived or awaits another lane, and no case
      fails unexcused.
    satisfies: [UN-1]
    verified_by:
      - target: suite:scenarios
        cases:
          - gate/passes
          - gate/shortfalls
          - gate/out-of-scope
          - gate/beyond-requirements
          - gate/uncontrolled-risk
          - gate/lane-defers
          - gate/lane-defers-nothing-else
          - views/gate-plan
          - views/gate-configuration
