/** Follows real time, and can jump ahead: whatever was sleeping until then wakes. */
export function testClock() {
  let ahead = 0;
  const sleepers = new Set<{ until: number; wake(): void; timer?: NodeJS.Timeout }>();
  const now = () => Date.now() + ahead;
  const arm = (sleeper) => {
    clearTimeout(sleeper.timer);
    sleeper.timer = setTimeout(sleeper.wake, Math.max(0, sleeper.until - now()));
  };
  return {
    now,
    sleep: (ms, signal?) =>
      new Promise<void>((resolve) => {
        if (signal?.aborted) return resolve();
        const sleeper = {
          until: now() + ms,
          timer: undefined,
          wake() {
            clearTimeout(sleeper.timer);
            sleepers.delete(sleeper);
            signal?.removeEventListener("abort", sleeper.wake);
            resolve();
          },
        };
        signal?.addEventListener("abort", sleeper.wake);
        sleepers.add(sleeper);
        arm(sleeper);
      }),
    jump(ms) {
      ahead += ms;
      for (const sleeper of sleepers) arm(sleeper);
    },
  };
}
