# `verbose` keeps suspect steps visible when the hook passes. deriv uses every core itself, hence `require_serial`.
- id: deriv
  name: deriv
  description: Checks the mathematics in notes. Builds deriv from source the first time.
  entry: deriv check
  language: rust
  files: &notes '(?i)\.(deriv|md|markdown|qmd|rmd|txt|tex|typ|rst|rest|ipynb)$'
  require_serial: true
  verbose: true

- id: deriv-installed
  name: deriv
  description: Checks the mathematics in notes, with the deriv that is on the PATH.
  entry: deriv check
  language: system
  files: *notes
  require_serial: true
  verbose: true
