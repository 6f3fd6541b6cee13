packages:
  - apps/*
  - packages/*
  - e2e

onlyBuiltDependencies:
  - better-sqlite3
  - esbuild

ignoredBuiltDependencies:
  - "@serialport/bindings-cpp"
