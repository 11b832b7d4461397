user_needs:
  - id: UN-4
    title: One answer
    rationale: two outputs of one run contradict each other, or a run cannot be repeated.

requirements:
  - id: REQ-401
    title: Outputs agree
    description: >-
      The terminal, the reports and the exit status shall state the same verdicts.
    satisfies: [UN-4]
    verified_by:
      - target: suite:scenarios
        cases:
          - commands/report-outputs
          - commands/report-markdown
          - commands/report-fail-on
          - commands/gate-for-ci
  - id: REQ-402
    title: Same bytes
    description: >-
      The same inputs shall give the same bytes, in any directory and on any number of threads.
    satisfies: [UN-4]
    verified_by:
      - target: suite:scenarios
        cases:
          - commands/same-bytes
          - bundle/reproducible
  - id: REQ-403
    title: Altered reports
    description: >-
      A JSON report whose verdicts do not follow from its cases shall be detected.
    satisfies: [UN-4]
    verified_by:
      - target: suite:scenarios
        cases:
          - commands/check-report-tampered
          - waivers/tampered-report
