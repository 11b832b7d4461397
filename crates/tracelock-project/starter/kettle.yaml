# A sample model. Replace its entities with your own, put your test runner's JUnit XML in results/,
# and run `tracelock sets lock --write --allow-removals suite:kettle`.
project:
  name: Kettle

config:
  # The lock lists the tests of each requirement, so that a deleted test or a reworded requirement is noticed.
  sets_lock: verification.rrlock

user_needs:
  - id: UN-1
    title: Boil water without watching the kettle

requirements:
  # A requirement can claim its tests by name or by pattern. `tracelock cases` lists the names.
  - id: REQ-1
    title: Switch off at the boil
    description: The kettle shall switch the heater off within 2 s of the water reaching 100 °C.
    satisfies: [UN-1]
    verified_by:
      - target: suite:kettle
        cases: ["Boil::*"]

  # Or a test can name its requirement, with the property `requirement` or with [rr:REQ-2] in its name.
  - id: REQ-2
    title: Do not heat when empty
    description: The kettle shall keep the heater off while it holds less than 200 ml.

risks:
  - id: RISK-1
    title: Fire from a dry element
    severity: high
    likelihood: possible
    residual_likelihood: rare

mitigations:
  - id: MIT-1
    title: Dry-boil protection
    type: protective
    mitigates: [RISK-1]
    implemented_by: [REQ-2]
