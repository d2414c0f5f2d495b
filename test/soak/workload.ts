import { setTimeout as sleep } from "node:timers/promises";
import { diceFor } from "./dice.ts";
import type { Office } from "./office.ts";
import type { SoakRecord } from "./record.ts";
import { STORIES } from "./stories.ts";

/** Before the storm: open groups and private ones, threads in each, and budgets that ordinary work never reaches. */
export async function moveIn(office: Office, settle: () => Promise<void>) {
  const { platform, owner, staff, groups, places } = office;
  for (const [index, room] of groups.entries()) {
    await platform.say(owner, room, `/admin kind ${["open", "private"][index % 2]}`);
    await settle();
    for (const author of staff) {
      places.push({ room, author }, { room, author, thread: await platform.openThread(author, room, "Plans") });
    }
  }
  // A mere member's private message is rightly turned away while the platform fails to vouch for them.
  const [admin] = staff;
  await settle();
  await platform.say(owner, owner, `/admin promote ${admin.id}`);
  places.push(...[owner, admin, owner, admin].map((author) => ({ room: author, author })));
  for (const kind of ["day", "chat", "person"]) await platform.say(owner, owner, `/budget ${kind} 900m $900`);
  await settle();
}

/** Tells every story over and over, side by side, while the storm lasts. Resolves when the last has ended. */
export async function work(record: SoakRecord, office: Office, calm: AbortSignal) {
  const tellings = STORIES.map(async ([story, rest], index) => {
    for (let round = 0; record.storm; round++) {
      const dice = diceFor(record.seed, `${office.name} story ${index} ${round}`);
      await story(office, dice, record);
      await sleep(dice.upTo(rest), undefined, { signal: calm }).catch(() => {});
    }
  });
  await Promise.all(tellings);
}
