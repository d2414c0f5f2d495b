type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

/** A queue: each piece of work begins once the one before it has ended, well or badly. */
export function oneAtATime(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
