name: tracelock gate
description: Fails unless the test results prove every requirement, and shows why on the lines of a pull request.
branding:
  icon: lock
  color: green

inputs:
  args:
    description: More arguments for `tracelock gate`, split at white space. Quotes keep a word together.
    default: ""
  working-directory:
    description: The directory that holds tracelock.toml.
    default: .
  package:
    description: >-
      What pip is to install, such as a wheel's path or URL. Without it, a `tracelock` on PATH is used, or else
      this revision is built with cargo.
    default: ""

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}
  sarif:
    description: The path of the SARIF file, for code scanning.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Install tracelock
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/integrations/ci/github-install.sh"
    - name: Gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/integrations/ci/github-gate.sh"
