# Any file may hold macros, so `always_run` is set and deriv picks the notes itself. `verbose` keeps suspect steps
# visible when the hook passes. deriv uses every core itself, hence `require_serial`.
- id: deriv
  name: deriv
  description: Checks the mathematics in notes. Builds deriv from source the first time.
  entry: deriv check --changed
  language: rust
  always_run: true
  require_serial: true
  verbose: true

- id: deriv-installed
  name: deriv
  description: Checks the mathematics in notes, with the deriv that is on the PATH.
  entry: deriv check --changed
  language: system
  always_run: true
  require_serial: true
  verbose: true
