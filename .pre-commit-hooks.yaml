- id: tracelock-validate
  name: tracelock validate
  description: Checks the requirements model and its lock.
  entry: tracelock validate
  language: python
  files: \.(ya?ml|json|md|trlc|rsl|rrlock|toml)$
  pass_filenames: false

# An id can become undefined through a change to the model, so the whole tree is scanned.
- id: tracelock-scan
  name: tracelock scan
  description: Checks that annotations in source code name ids that the model defines.
  entry: tracelock scan
  language: python
  pass_filenames: false
