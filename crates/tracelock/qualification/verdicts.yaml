user_needs:
  - id: UN-6
    title: Verdicts follow one table
    rationale: the verdict of a requirement does not follow from its evidence.

requirements:
  - id: REQ-601
    title: INVALID
    description: >-
      A set with a quarantined member shall be INVALID.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - gate/quarantine
  - id: REQ-602
    title: FAILED
    description: >-
      Otherwise, a set with a member that failed or ended in an error shall be FAILED.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - evidence/junit-statuses
  - id: REQ-603
    title: UNVERIFIED
    description: >-
      Otherwise, a set without members, or of which none has run, shall be UNVERIFIED.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - attribution/absent-states
  - id: REQ-604
    title: INCOMPLETE
    description: >-
      Otherwise, a set with a member that is missing, not run, skipped or moved shall be INCOMPLETE.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - attribution/members
  - id: REQ-605
    title: UNDER-VERIFIED
    description: >-
      Otherwise, a set with a stale pass, or with no pass at the demanded level, shall be UNDER-VERIFIED.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - verdicts/stale
          - verdicts/levels
  - id: REQ-606
    title: VERIFIED
    description: >-
      Otherwise a set shall be VERIFIED, whatever the status of its requirement.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/table
          - verdicts/status-changes-nothing
          - verdicts/pyramid
  - id: REQ-607
    title: Flaky passes and mixed builds
    description: >-
      A flaky pass, and passes from different builds, shall count as the project's policy says.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/flaky-policies
          - verdicts/mixed-builds
  - id: REQ-608
    title: Roll-ups
    description: >-
      A need, a mitigation or a risk shall be good only if all below it is, and FAILED if anything below it is.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/roll-ups
  - id: REQ-609
    title: Refined requirements
    description: >-
      A refined requirement shall be VERIFIED only if all its children are, and it or each of them meets its demand.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - verdicts/refined-failed
          - verdicts/refined-incomplete
          - verdicts/refined-levels
          - verdicts/refined-partial
          - verdicts/refined-unranked
  - id: REQ-610
    title: Configurations
    description: >-
      A result that names a configuration shall count only there, and the worst configuration shall decide.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - views/worst-configuration
          - views/feeds-with-configurations
  - id: REQ-611
    title: Ownership
    description: >-
      A case shall count for the entity that claims it, or else for the one that it is tagged with.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - attribution/rules
          - attribution/selectors
          - lock/never-owns
  - id: REQ-612
    title: Sharing
    description: >-
      A case that would count for two entities shall be quarantined if either is exclusive.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - attribution/shared
          - attribution/shared-claim-and-tag
          - attribution/same-code-variants
          - attribution/same-source-file
  - id: REQ-613
    title: WAIVED
    description: >-
      A requirement shall be WAIVED, and never VERIFIED, if a waiver covers all that is in its way.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - waivers/in-force
          - waivers/whole
          - waivers/claimed-level
          - waivers/not-as-meant
          - waivers/roll-up
          - waivers/shared-case
          - waivers/no-cover-for-doubt
  - id: REQ-614
    title: Lapse of waivers
    description: >-
      A waiver shall lapse after its last day, on another build, with the requirement's text, and when something else
      fails.
    satisfies: [UN-6]
    verified_by:
      - target: suite:scenarios
        cases:
          - waivers/expires
          - waivers/build
          - waivers/reworded
          - waivers/something-else-fails
          - waivers/unneeded
          - waivers/mistakes
