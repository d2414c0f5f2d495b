import { v7 } from "uuid";

/** An id that sorts after every one made before it. */
export const newId = (): string => v7();

/** An id that sorts among those made at a time in the past, and by `order` among those of that millisecond. */
export const idAt = (time: number, order?: number): string => v7({ msecs: time, seq: order });
