import { cancel, log, outro } from "@clack/prompts";
import { ok } from "../../core/checkup.ts";
import { systemClock as clock, SECOND } from "../../core/clock.ts";
import { examine } from "../../store/examine.ts";
import { PLATFORMS } from "../doctor/platforms.ts";
import type { Screen } from "../serve.ts";
import type { Session } from "./session.ts";

/** The end of set-up, while the bot runs: it shows the code and waits for an owner, then gives the screen to the log. */
export function pairingScreen(session: Session, home: string): Screen {
  let finished = false;
  const warned = new Set<string>();
  const owners = (): string[] => examine(home)?.owners ?? [];
  return {
    log: {
      write(line) {
        if (finished) return void process.stdout.write(line);
        // Such as a second poller, which is why the code would never arrive.
        const { level, msg = "" }: Record<string, string> = JSON.parse(line);
        if ((level === "warn" || level === "error") && !warned.has(msg)) log.warn(session.shown(msg));
        warned.add(msg);
      },
    },
    async greet({ pairingCode }, channels, stopping) {
      const places = [];
      for (const { name, guide } of PLATFORMS) {
        const handle = channels.find((channel) => channel.name === name)?.handle();
        if (handle) places.push({ handle: session.shown(handle), guide: await guide(session.env()) });
      }
      if (pairingCode) {
        const ways = places.map(({ guide, handle }) => guide.pairing(handle, pairingCode));
        log.step(["Samovar is running. Now become its owner.", ...ways].join("\n"));
        log.message("Waiting for your message…");
        while (!stopping.aborted && owners().length === 0) await clock.sleep(SECOND / 4, stopping);
        if (stopping.aborted) return cancel("Your settings are saved. The next start prints the code again.");
      }
      session.show([ok(`${pairingCode ? "Paired. " : ""}Samovar is owned by ${owners().join(", ")}.`)]);
      log.step(places.map(({ guide, handle }) => guide.invitation(handle)).join("\n"));
      outro("Samovar runs until Ctrl-C, and its log follows. `samovar start` or `npm start` starts it again.");
      finished = true;
    },
  };
}
