# Illustrative: this shows the form of a manual record. No such inspection took place.
evidence:
  - name: message names the fault and the remedy
    status: passed
    level: inspection
    properties:
      inspected_by: usability engineer
      inspected_text: "LINE BLOCKED: check the clamp and the tubing"
