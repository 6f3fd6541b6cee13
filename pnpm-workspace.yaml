packages:
  - apps/*
  - packages/*
  - e2e
  - scripts/api-types

onlyBuiltDependencies:
  - esbuild

ignoredBuiltDependencies:
  - "@serialport/bindings-cpp"
  # scripts/install-sqlite.js compiles it, where Node has no SQLite of its own.
  - better-sqlite3

# So that `pnpm dev` works on a fresh clone.
verifyDepsBeforeRun: install
