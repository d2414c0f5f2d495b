import { it } from "vitest";
import { soak } from "../soak/soak.ts";

it("keeps its promises through a short soak", { timeout: 20 * 60_000 }, () => soak(1, 12));
