#!/usr/bin/env node
// Runs the harness of this platform's package. npm links only this file, since no install script picks a binary.
"use strict";

const { spawnSync } = require("node:child_process");
const { name } = require("../package.json");

const processor = process.arch === "x64" ? "amd64" : process.arch;
const isWindows = process.platform === "win32";
const platformPackage = `${name}-${isWindows ? "windows" : process.platform}-${processor}`;

function fail(problem, fix) {
  console.error(`error: ${problem}\n  fix: ${fix}`);
  process.exit(2);
}

let program;
try {
  program = require.resolve(`${platformPackage}/bin/harness${isWindows ? ".exe" : ""}`);
} catch {
  fail(
    `${platformPackage} is not installed`,
    "install again without leaving out optional dependencies; there are packages for Linux, macOS and Windows, " +
      "on x64 and arm64",
  );
}

const result = spawnSync(program, process.argv.slice(2), { stdio: "inherit" });
if (result.error) {
  fail(`${program} can't be run: ${result.error.message}`, "install the package again");
}
if (result.signal) {
  process.kill(process.pid, result.signal);
}
process.exit(result.status ?? 1);
