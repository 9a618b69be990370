version: "2"
run:
  timeout: 5m
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocheckcompilerdirectives
    - nolintlint
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Writers that buffer report a failure when they are flushed.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Closing a file that was only read loses nothing.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'
      # Readers return io.EOF itself, never wrapped.
      - linters: [errorlint]
        source: '[=!]= io\.EOF'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
