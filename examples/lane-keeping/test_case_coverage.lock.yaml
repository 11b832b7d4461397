# The tests that cover each requirement. Committing this file is what claims the coverage.
# `tracelock coverage-lock update` writes it.
schema_version: 3
requirements:
  - id: Assist.LaneLost
    version: '1'
    description: The assist shall request no torque without a valid lane offset.
    test_cases:
      - uid: //Camera:GivenCorrection_WhenLaneIsLost_ExpectNoTorque
        given: correction
        when: lane is lost
        then: no torque
      - uid: //Camera:GivenOffsetIsNotANumber_ExpectNoTorque
        given: offset is not a number
        when: ''
        then: no torque
  - id: Assist.Override
    version: '2'
    description: |-
      Once the driver applies 2 Nm or more, the assist shall request no torque
      until the driver has let go and the offset is 0.25 m or less.
    test_cases:
      - uid: //Driver:TakesOverAndHandsBack
        spec:
          ref: //specs:override
          goal: Show that the assist yields to the driver, and stays silent until the vehicle is back near the lane centre.
          focus: |-
            - the threshold of 2 Nm
            - the state that Assist::Step keeps between cycles
          steps:
            - precondition: The assist corrects an offset of 0.75 m while the driver applies 1.9 Nm.
              action: Raise the driver's torque to 2 Nm.
              expected: No torque is requested.
            - precondition: ''
              action: Release the wheel at the same offset.
              expected: Still no torque is requested.
            - precondition: ''
              action: Return to an offset of 0.25 m, then drift to 0.75 m again.
              expected: The assist requests 2 Nm towards the centre.
  - id: Assist.Torque
    version: '1'
    description: |-
      The assist shall request 4 Nm towards the lane centre for each metre
      by which the vehicle's offset exceeds 0.25 m.
    test_cases:
      - uid: //Torque:DeadBand
        given: an offset of 0.25 m to either side
        when: ''
        then: no torque is requested
      - uid: //Torque:TowardsCentre
        given: a driver who does not steer
        when: the vehicle drifts 0.75 m to either side
        then: '2 Nm are requested towards the centre'
  - id: Assist.TorqueLimit
    version: '1'
    description: The request of [[Torque]] shall not exceed 3 Nm.
    test_cases:
      - uid: //Torque:GivenLargeOffset_ExpectLimit
        given: large offset
        when: ''
        then: limit
