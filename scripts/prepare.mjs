// npm runs this after installing in a checkout, before packing, and in its own clone of a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  // An install with --omit=dev has asked not to get the builder.
  if (process.env.npm_command !== "pack" && process.env.npm_config_global !== "true") process.exit();
  execSync("npm ci --include=dev --ignore-scripts --global=false", { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
