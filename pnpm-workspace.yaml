packages:
  - apps/*
  - packages/*
  - e2e
  - scripts/api-types

onlyBuiltDependencies:
  - better-sqlite3
  - esbuild

ignoredBuiltDependencies:
  - "@serialport/bindings-cpp"

# So that `pnpm dev` works on a fresh clone.
verifyDepsBeforeRun: install
