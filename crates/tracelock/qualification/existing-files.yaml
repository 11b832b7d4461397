user_needs:
  - id: UN-3
    title: Existing files work unchanged
    rationale: a model or a result is read otherwise than its author meant.

requirements:
  - id: REQ-301
    title: Model formats
    description: >-
      The tool shall read YAML, Markdown and TRLC models and definition files, also side by side.
    satisfies: [UN-3]
    verified_by:
      - target: suite:scenarios
        cases:
          - model/documents-and-files
          - markdown/references
          - markdown/mixed-formats
          - trlc/roll-up
          - trlc/with-yaml
          - sources/claims
  - id: REQ-302
    title: Result formats
    description: >-
      The tool shall read the outcome of each case in JUnit XML, Cucumber JSON, Robot XML, Rust's test output and
      records.
    satisfies: [UN-3]
    verified_by:
      - target: suite:scenarios
        cases:
          - formats/junit-verdicts
          - formats/cucumber-verdicts
          - formats/robot-verdicts
          - formats/libtest-verdicts
          - formats/cargo-json-verdicts
          - records/verdicts
          - records/session-log
  - id: REQ-303
    title: Files as saved
    description: >-
      A byte-order mark and CRLF shall not change what a file means, and bytes that are no text shall be reported.
    satisfies: [UN-3]
    verified_by:
      - target: suite:scenarios
        cases:
          - model/encodings
          - formats/encodings
          - markdown/bom-and-crlf
          - false-passes/utf16-junit
          - false-passes/requirement-not-utf8
          - false-passes/configuration-not-utf8
  - id: REQ-304
    title: Other tools' locks and commands
    description: >-
      The tool shall read the locks, and take the command lines, of the tools that it replaces.
    satisfies: [UN-3]
    verified_by:
      - target: suite:scenarios
        cases:
          - lock/original-format
          - score/upstream-layout
          - commands/aliases
