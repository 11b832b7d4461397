user_needs:
  - id: UN-2
    title: Nothing is dropped in silence
    rationale: a slip or a lost file lowers the bar without anyone noticing.

requirements:
  - id: REQ-201
    title: Counts
    description: >-
      Each run shall say how many files, requirements and cases it has read.
    satisfies: [UN-2]
    verified_by:
      - target: suite:scenarios
        cases:
          - commands/report-terminal
          - gate/json
          - formats/directory-foreign
  - id: REQ-202
    title: Slips
    description: >-
      A mistyped flag, code, id or key shall be an error, with a suggestion where one is close.
    satisfies: [UN-2]
    verified_by:
      - target: suite:scenarios
        cases:
          - false-passes/mistyped-flag
          - false-passes/mistyped-code
          - false-passes/mistyped-selection-key
          - markdown/misspelt-key-gate
          - model/settings-file-mistakes
          - gate/current-build-unknown-key
  - id: REQ-203
    title: Empty selections
    description: >-
      A gate for which nothing is in scope, or whose filter selects nothing, shall fail.
    satisfies: [UN-2]
    verified_by:
      - target: suite:scenarios
        cases:
          - gate/nothing-in-scope
          - gate/lane-selects-nothing
          - gate/cannot-run
