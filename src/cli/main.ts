#!/usr/bin/env node

import { program } from "commander";
import { about } from "../core/package.ts";
import { dataCommands } from "./program/data.ts";
import { memoryCommands } from "./program/memory.ts";
import { runningCommands } from "./program/running.ts";
import { traceCommands } from "./program/traces.ts";

const { version, description } = about();

program.name("samovar").description(description).version(version);
for (const add of [runningCommands, memoryCommands, dataCommands, traceCommands]) add(program);
await program.parseAsync();
