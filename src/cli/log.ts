import { type DestinationStream, pino } from "pino";
import type { Log } from "../core/log.ts";
import { redactor } from "../core/redact.ts";
import type { Settings } from "./settings.ts";

/** Secrets are taken out of the finished line, so no field or message can carry one through. */
export const createLog = ({ logLevel, secrets }: Settings, destination: DestinationStream): Log =>
  pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: redactor(secrets) },
    },
    destination,
  );
