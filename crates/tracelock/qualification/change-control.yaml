user_needs:
  - id: UN-7
    title: Changes can be audited
    rationale: a lowered bar or an altered record goes unnoticed.

requirements:
  - id: REQ-701
    title: Lowered bars
    description: >-
      A diff shall call out what stood in the way and is gone, though no test has passed in its place.
    satisfies: [UN-7]
    verified_by:
      - target: suite:scenarios
        cases:
          - diff/failing-test-unlinked
          - diff/level-reduced
          - diff/made-draft
          - diff/rule-turned-off
          - diff/honest-changes
          - diff/two-reports
          - diff/in-disguise
          - diff/waiver-in-store
          - diff/plan
          - diff/source-scope
  - id: REQ-702
    title: Baselines
    description: >-
      With a baseline, the gate shall fail on a shortfall that it does not list, and on a line that is not needed.
    satisfies: [UN-7]
    verified_by:
      - target: suite:scenarios
        cases:
          - baseline/adopt
          - baseline/new-shortfall
          - baseline/ground-is-held
          - baseline/figures
          - baseline/blind-gate
          - baseline/other-configuration
  - id: REQ-703
    title: Impact
    description: >-
      The requirements whose text, source, code or tests have changed shall be listed for verifying again.
    satisfies: [UN-7]
    verified_by:
      - target: suite:scenarios
        cases:
          - impact/text
          - impact/code-and-tests
          - impact/source
          - impact/from-outside
  - id: REQ-704
    title: Bundles
    description: >-
      A bundle shall hold all that is needed to recompute its reports.
    satisfies: [UN-7]
    verified_by:
      - target: suite:scenarios
        cases:
          - bundle/create-and-verify
          - bundle/every-input
