project:
  name: Infusion pump

user_needs:
  - id: UN-1
    title: Give the prescribed dose without working out a rate by hand
  - id: UN-2
    title: Learn at once that the drug is not reaching the patient

requirements:
  # REQ-1 has no tests of its own. It is verified when the requirements that refine it are.
  - id: REQ-1
    title: Derive a safe rate from the prescription
    satisfies: [UN-1]

  # Claims: the model names the tests, in full or by pattern.
  - id: REQ-2
    title: Calculate the rate
    description: The rate shall be dose times weight over concentration, rounded down to 0.1 ml/h.
    refines: [REQ-1]
    verified_by:
      - target: suite:pump
        cases:
          - "tests.test_dose::test_rate_follows_the_formula[*]"
          - "tests.test_dose::test_rounding_is_downwards"

  - id: REQ-3
    title: Refuse a prescription that cannot be delivered
    description: >
      The pump shall refuse a dose, weight or concentration that is not a positive number,
      and a rate outside 0.1 to 999 ml/h.
    refines: [REQ-1]
    verified_by:
      - target: suite:pump
        cases:
          - "tests.test_dose::test_inputs_*"
          - "tests.test_dose::test_limits_*"

  # Tags: the tests in tests/test_occlusion.py name REQ-4 and REQ-5.
  - id: REQ-4
    title: Detect a blocked line
    description: The alarm shall sound when, and only when, the pressure has been 300 mmHg or more for 2 s.

  - id: REQ-5
    title: Keep the alarm on
    description: The alarm shall sound until it is acknowledged with the pressure below 300 mmHg.
    satisfies: [UN-2]

  # The method demands an inspection, so no pytest result could verify this one.
  - id: REQ-6
    title: Say what is wrong and what to do
    description: The alarm's message shall name the fault and the first things to check, without abbreviations.
    satisfies: [UN-2]
    method: TM-1
    verified_by:
      - target: record:alarm-wording
        cases: ["message names the fault and the remedy"]

risks:
  - id: RISK-1
    title: A blockage goes unnoticed
    hazard: Interrupted flow
    hazardous_situation: The line is clamped or kinked while the pump appears to run.
    harm: The patient goes without the drug.
    severity: high
    likelihood: likely
    residual_likelihood: rare

mitigations:
  - id: MIT-1
    title: Occlusion alarm
    type: protective
    mitigates: [RISK-1]
    implemented_by: [REQ-4]

test_methods:
  - id: TM-1
    title: Wording inspection
    level: inspection
    procedure: Read MESSAGE in pump/occlusion.py against the requirement, and record the outcome in records/.
