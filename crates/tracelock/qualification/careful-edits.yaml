user_needs:
  - id: UN-5
    title: Edits touch only what changed
    rationale: a file of the project loses content, or changes unasked.

requirements:
  - id: REQ-501
    title: Comments and line endings
    description: >-
      A file that the tool edits shall keep its comments, its order and its line endings.
    satisfies: [UN-5]
    verified_by:
      - target: suite:scenarios
        cases:
          - lock/lock-keeps-comments
          - lock/line-endings
          - score/update-keeps-inner-comments
          - score/upstream-crlf
  - id: REQ-502
    title: Refused changes
    description: >-
      A change that is refused shall leave every file as it was.
    satisfies: [UN-5]
    verified_by:
      - target: suite:scenarios
        cases:
          - lock/refusals
          - store/rejected-file
          - score/update-keeps-other-files
