project:
  name: The requirements of tracelock

config:
  # One scenario often shows several rules side by side.
  sharing: shared
