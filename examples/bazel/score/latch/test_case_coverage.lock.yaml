# The tests that cover each requirement. Committing this file is what claims the coverage.
# `tracelock coverage-lock update` writes it.
schema_version: 3
requirements:
  - id: Latch.Lock
    version: '1'
    description: The latch shall be locked from 10 km/h until the vehicle stands.
    test_cases:
      - uid: //latch/Latch:Drive
        spec:
          ref: //latch/specs:drive
          goal: Show that the latch stays locked until the vehicle stands.
          focus: ''
          steps:
            - precondition: The latch is locked.
              action: Report a speed of 1 km/h.
              expected: The latch stays locked.
            - precondition: ''
              action: Report a speed of 0 km/h.
              expected: The latch is released.
      - uid: //latch/Latch:GivenWalkingPace_ExpectReleased
        given: walking pace
        when: ''
        then: released
      - uid: //latch/Latch:Threshold
        given: a released latch
        when: the speed reaches 10 km/h
        then: it locks
  - id: Latch.Release
    version: '1'
    description: After a crash the latch shall be released, whatever the speed.
    test_cases:
      - uid: //latch/Latch:Crash
        spec:
          ref: '@vehicle//specs:crash'
          goal: Show that a crash releases a locked latch for good.
          focus: ''
          steps:
            - precondition: The latch is locked.
              action: Report a crash.
              expected: The latch is released.
            - precondition: ''
              action: Report a speed of 30 km/h.
              expected: The latch stays released.
