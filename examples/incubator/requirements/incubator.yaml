project:
  name: Infant incubator

config:
  sets_lock: verification.rrlock

user_needs:
  - id: UN-1
    title: Keep the infant at a safe, steady temperature
  - id: UN-2
    title: Let the nurse see at a glance that all is well

requirements:
  - id: REQ-1
    title: Heat the air to within 0.3 °C of the set point
    satisfies: [UN-1]
  - id: REQ-2
    title: Cut the heater off at 38 °C
    description: Once it has tripped, the heater stays off until a nurse resets it.
  - id: REQ-3
    title: Reject a damaged sensor frame
    satisfies: [UN-1]
  - id: REQ-4
    title: Raise an alarm within 30 s of a deviation of more than 1.5 °C
    satisfies: [UN-2]
  - id: REQ-5
    title: Show the temperature to a tenth of a degree, or dashes if it is older than 5 s
    satisfies: [UN-2]
  - id: REQ-6
    title: Allocate no memory in the heater's control loop
    satisfies: [UN-1]
    method: analysis

risks:
  - id: RISK-1
    title: The air overheats
    harm: Hyperthermia
    severity: critical
    likelihood: possible
    residual_likelihood: rare

mitigations:
  - id: MIT-1
    title: A latching cut-off that ignores the set point
    type: protective
    mitigates: [RISK-1]
    implemented_by: [REQ-2]
