version: "2"
linters:
  default: standard
  settings:
    errcheck:
      exclude-functions: # A transaction remembers their failure, and its commit returns it.
        - (*nanashi/internal/store.tx).exec
        - (*nanashi/internal/store.tx).execGiven
        - (*nanashi/internal/store.tx).audit
formatters:
  enable: [gofmt]
