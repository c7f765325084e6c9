version: "2"

linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    govet:
      disable: [composites]
    staticcheck:
      # Messages are whole sentences, as Spark's are (ST1005).
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022, -QF1008]
    gocritic:
      disabled-checks: [appendAssign]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^capi/, text: "ST1003.*_cgo"} # names that cgo generates

formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: fuseline
