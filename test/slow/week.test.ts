import { writeFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { cutLabels, SCREEN, wrapped } from "../support/phone.ts";
import * as days from "./week/days.ts";
import { scriptWeek } from "./week/model.ts";
import { twoOffices } from "./week/offices.ts";

/** What a message may hold in any language: people's words and names, and commands as they are typed. */
const QUOTED = /“[^”]*”|林薇|陈浩|赵敏|产品组|招聘|中文|link \S+|for me|\/[a-z-]+(?: [\w$]+)*/g;
/** Names of tools, settings and products stand alone, so two words in a row are a sentence. */
const ENGLISH = /[a-z]{2} [a-z]{2}|^(?:Approve|Reject|Edit|Done|Delete|Retry|Stop)$/im;

it("lives through a week in two offices without a needless, foreign, leaked or oversized message", async () => {
  const week = await twoOffices();
  const { TRANSCRIPT } = process.env;
  if (TRANSCRIPT) onTestFinished(() => writeFileSync(TRANSCRIPT, week.transcript()));
  scriptWeek(week.team);

  await days.shanghaiMovesIn(week);
  await days.reykjavikJoins(week);
  await days.tuesdayInShanghai(week);
  await days.tuesdayInReykjavik(week);
  await days.wednesday(week);
  await days.thursdayOfSlips(week);
  await days.theRestOfTheWeek(week);

  const { sights, chinese, wei, hao, min, ira, max, product, launch, hiring, model } = week;
  const opening = ({ text }) => text.slice(0, 40);
  const inChinese = (sight) => chinese.includes(sight.room);

  // All that rings a phone unasked: someone set each of these going, but for the one notice of a step that is due.
  const unasked = (room) => sights.filter((one) => one.how === "unasked" && one.room === room).map(({ text }) => text);
  const like = (...cues) => cues.map((cue) => expect.stringMatching(cue));
  expect(unasked(wei)).toEqual(like("Sam.*没有权限", "Ira.*没有权限", "已关联 Lin", "的站会", "陈浩.*预算"));
  expect(unasked(hao)).toEqual(like("的站会", "⏰ 交周报"));
  expect(unasked(min)).toEqual(like("的站会", "到期：交新闻稿", "白板没有订"));
  expect(unasked(ira)).toEqual(like("let in", "not enabled"));
  expect(unasked(max)).toEqual(like("⏰ call Acme", "⏰ call Acme"));
  expect(unasked(product)).toEqual(like("^站会"));
  expect(unasked(launch)).toEqual(like("Digest"));
  expect(sights.filter(({ how }) => how === "unasked")).toHaveLength(16);
  expect(sights.filter(({ time }) => time.startsWith("Sun"))).toEqual([]);

  const faces = (some) => some.map(({ text, rows }) => [text, ...rows.flat()].join("\n"));
  const ownWords = (face) => face.replaceAll(QUOTED, "");
  expect(
    faces(sights.filter(inChinese))
      .map(ownWords)
      .filter((face) => ENGLISH.test(face)),
  ).toEqual([]);
  expect(
    faces(sights.filter((one) => !inChinese(one)))
      .map(ownWords)
      .filter((face) => /\p{sc=Han}/u.test(face)),
  ).toEqual([]);

  const roomsShown = (secret) => new Set(sights.filter(({ text }) => text.includes(secret)).map(({ room }) => room));
  expect(["42000", "跳槽", "失眠"].map(roomsShown)).toEqual([new Set([hiring]), new Set([hao]), new Set([min])]);
  const forLaunch = model.requests.filter(({ prompt }) => prompt.includes("what salary"));
  expect(forLaunch.length).toBeGreaterThan(0);
  expect(forLaunch.filter(({ prompt }) => /42000|跳槽|失眠/.test(prompt))).toEqual([]);
  expect(week.team.dump()).not.toContain("期望薪资是");

  expect(sights.flatMap(({ rows }) => cutLabels(rows))).toEqual([]);
  // Only the reference pages need scrolling.
  const long = sights.filter(({ text }) => wrapped(text).length > SCREEN.lines);
  expect(long.map(opening).filter((text) => !/命令名|NAME|健康状况/.test(text))).toEqual([]);
}, 300_000);
