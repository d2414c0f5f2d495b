import { expect, onTestFinished } from "vitest";
import { fakeModel } from "../fakes/model.ts";

/** A fake that is closed when the test ends, and must have been sent nothing malformed. */
export async function using(starting) {
  const fake = await starting;
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations ?? []).toEqual([]);
  });
  return fake;
}

/** A server whose `fake-model` calls the tool that it is tried with, and whose other models do not. */
export async function ableModel(options = {}) {
  const model = await using(fakeModel(options));
  model.on(({ tools, body }) => tools.includes("get_weather") && body.model === "fake-model", {
    toolCalls: [{ name: "get_weather", arguments: { city: "Oslo" } }],
  });
  return model;
}
