import { expect, onTestFinished } from "vitest";
import { slackChannel } from "../../../src/channels/slack/index.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { recordingHost } from "../../fakes/host.ts";
import { SECRETS } from "../../fakes/slack/workspace.ts";
import { fakeSlack } from "../../fakes/slack.ts";
import { testClock } from "../../support/clock.ts";
import { testLog } from "../../support/log.ts";

export const local = (room) => room.id.replace("slack:", "");
export const never = () => new AbortController().signal;

/** Ira and Max, their channel, and an adapter that is not listening yet. */
export async function workspace({ http = false, path = "/api/", settings = {} } = {}) {
  const slack = await fakeSlack({ http });
  const host = await recordingHost();
  const clock = testClock();
  const { log, lines } = testLog();
  const ira = slack.person("Ira", { language: "zh-CN" });
  const max = slack.person("Max");
  const room = slack.group("launch", [ira, max]);
  const newChannel = () =>
    slackChannel(
      {
        botToken: SECRETS.bot,
        apiUrl: new URL(path, slack.env.SLACK_API_URL).href,
        ...(http ? { signingSecret: SECRETS.signing } : { appToken: SECRETS.app }),
        ...settings,
      },
      { clock, log },
    );
  const channel = newChannel();
  let stop = async () => {};
  function listen(which = channel) {
    const listening = new AbortController();
    const done = which.listen(host, listening.signal);
    stop = () => {
      listening.abort();
      return done;
    };
  }
  const listenings = () => lines.filter((line) => line.includes("Listening on Slack")).length;
  async function start(which = channel) {
    const before = listenings();
    await which.connect();
    listen(which);
    await expect.poll(listenings).toBeGreaterThan(before);
    slack.deliverTo(host.url);
  }
  onTestFinished(async () => {
    await slack.close();
    await stop();
    host.close();
    expect(slack.violations).toEqual([]);
    expect(lines.join("")).not.toMatch(/xoxb-\w|xapp-\w|fake-ticket|fake-signing/);
  });
  return {
    ...{ slack, host, clock, lines, channel, ira, max, room, listen, start },
    stop: () => stop(),
    restart: () => start(newChannel()),
    /** The events stored since the last call, once everything sent has been acknowledged. */
    async heard() {
      await slack.acknowledged();
      return host.events.splice(0);
    },
    /** For `expect.poll`: moves the clock on by `ms` at every look. */
    hurried: (ms, look) => () => {
      clock.jump(ms);
      return look();
    },
    texts: () => host.events.map((event) => event.text),
    callsOf: (method) => slack.calls.filter((call) => call.method === method),
    async send(to, markdown, buttons = []) {
      const posts = [];
      for (const page of channel.render(parseMarkdown(markdown), buttons)) posts.push(await channel.send(to, page));
      return posts;
    },
  };
}

export async function listening(options?) {
  const team = await workspace(options);
  await team.start();
  return team;
}
