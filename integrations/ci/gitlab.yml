# A GitLab job that gates on the results that earlier jobs have kept as artifacts. Extend it:
#
#   requirements:
#     extends: .tracelock-gate
#     needs: [unit-tests]
#     variables:
#       TRACELOCK_PACKAGE: vendor/tracelock-0.1.0-py3-none-manylinux_2_17_x86_64.whl
.tracelock-gate:
  image: python:3.13-slim
  # It also says which requirements a failed test affects.
  when: always
  before_script:
    - pip install --quiet -- "${TRACELOCK_PACKAGE:?set it to the wheel or the version to install}"
  script:
    - tracelock gate --format gitlab --md traceability.md --json traceability.json >code-quality.json
  artifacts:
    when: always
    paths: [traceability.md, traceability.json]
    reports:
      codequality: code-quality.json
