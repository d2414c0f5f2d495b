import { describe, expect, it } from "vitest";
import { failure, file, KIM, never, setUp } from "./support.ts";

describe("what people say", () => {
  it("says who wrote what, where and when", async () => {
    const { telegram, heard, ira, team } = await setUp();
    const said = await telegram.say(ira, team, "ship it", { time: 1700000000000 });
    expect(await heard()).toEqual([
      {
        type: "message",
        key: expect.stringMatching(/^telegram:/),
        chat: { id: team.id, type: "group", title: "Team", exposed: false },
        time: 1700000000000,
        post: said.id,
        author: { id: ira.id, is: "person", name: "Ira", handle: "Ira", language: "ru" },
        text: "ship it",
      },
    ]);
  });

  it.each([
    ["@bot, when do we launch?", "when do we launch?", "us"],
    ["when do we launch? @SAMOVAR_BOT", "when do we launch?", "us"],
    ["👩‍💻🎉 @bot look", "👩‍💻🎉 @samovar_bot look", "us"],
    ["@bot", "", "us"],
    ["@bot ask @Max", "ask @Max", "us"],
    ["@Max and @Анна, look", "@Max and @Анна, look", "others"],
    ["@samovar_bot_fan hi", "@samovar_bot_fan hi", "others"],
    ["write to team@samovar_bot.example", "write to team@samovar_bot.example", undefined],
    ["/admin@Samovar_Bot promote @Max", "/admin promote @Max", "us"],
    ["@bot /help all", "/help all", "us"],
    ["/ban@other_bot @bot", "/ban@other_bot", "others"],
  ])("reads %j as %j, naming %s", async (typed, text, names) => {
    const { telegram, heard, ira, team } = await setUp();
    telegram.person("Анна");
    await telegram.say(ira, team, typed);
    await telegram.say(ira, team, typed, { files: [file("image", "cat.jpg", "image/jpeg")] });
    const read = (await heard()).map((event) => [event.text, event.names]);
    expect(read).toEqual([
      [text, names],
      [text, names],
    ]);
  });

  it("goes by Telegram's marks: bare commands, names picked from a list, hidden links and code", async () => {
    const { telegram, heard, raw } = await setUp();
    const say = (text, ...entities) => telegram.inject({ message: raw({ text, entities }) });
    say("/admin @max", { type: "bot_command", offset: 0, length: 6 }, { type: "mention", offset: 7, length: 4 });
    say("Samovar hello", { type: "text_mention", offset: 0, length: 7, user: telegram.bot });
    say(
      "the plan",
      { type: "bold", offset: 0, length: 8 },
      { type: "text_link", offset: 4, length: 4, url: "https://a.example/" },
    );
    say("@samovar_bot", { type: "code", offset: 0, length: 12 });
    expect((await heard()).map((event) => [event.text, event.names])).toEqual([
      ["/admin @max", undefined],
      ["hello", "us"],
      ["the plan (https://a.example/)", undefined],
      ["@samovar_bot", undefined],
    ]);
  });

  it("flattens a rich message", async () => {
    const { telegram, heard, raw } = await setUp();
    const paragraph = (text) => ({ type: "paragraph", text });
    const blocks = [
      paragraph([
        { type: "mention", text: "@samovar_bot", username: "samovar_bot" },
        " ",
        { type: "bold", text: "Plan" },
      ]),
      { type: "divider" },
      {
        type: "list",
        items: [{ label: "1.", blocks: [paragraph({ type: "url", text: "spec", url: "https://a.example" })] }],
      },
      { type: "table", cells: [[{ text: "a" }, { text: "b" }]] },
      { type: "photo", photo: [], caption: { text: "the office" } },
    ];
    telegram.inject({ message: raw({ rich_message: { blocks } }) });
    expect(await heard()).toMatchObject([
      { names: "us", text: "Plan\n1. spec (https://a.example)\na | b\n[photo]\nthe office" },
    ]);
  });

  it("is not named by forwarded words", async () => {
    const { telegram, heard, ira, max, team } = await setUp();
    await telegram.say(ira, team, "/mute @bot", { forwardedFrom: max });
    const [event] = await heard();
    expect(event).toMatchObject({ forwardedFrom: "Max", text: "/mute@samovar_bot @samovar_bot" });
    expect(event.names).toBeUndefined();
  });

  it("tells topics from reply chains, and a topic's creation from a quote", async () => {
    const { telegram, heard, ira } = await setUp();
    const forum = telegram.group("Forum", [ira], { threads: true });
    await telegram.say(ira, forum, "reply in General", { replyTo: await telegram.say(ira, forum, "General") });
    const ours = await telegram.botTopic(forum);
    await telegram.say(ira, forum, "plain talk", { thread: ours });
    const inPrivate = await telegram.openThread(ira, ira, "private topic");
    expect((await heard()).map(({ text, thread, quote }) => [text, thread, quote?.text])).toEqual([
      ["General", undefined, undefined],
      ["reply in General", undefined, "General"],
      ["plain talk", ours, undefined],
      ["private topic", inPrivate, undefined],
    ]);
  });

  it("quotes our posts, files, selections and other chats", async () => {
    const { telegram, heard, send, raw, ira, max, team } = await setUp();
    const [post] = await send({ chat: team.id }, "It is **Friday**.");
    await telegram.say(ira, team, "sure?", { replyTo: telegram.posts(team)[0] });
    const plan = await telegram.say(max, team, "plan", { files: [file("file", "plan.pdf", "application/pdf")] });
    await telegram.say(ira, team, "@bot sum up", { replyTo: plan });
    const quote = { text: "this part", position: 0 };
    telegram.inject({ message: raw({ text: "?", quote, reply_to_message: raw({ text: "this part and more" }) }) });
    const origin = { type: "hidden_user", sender_user_name: "Zed", date: 1 };
    telegram.inject({
      message: raw({ text: "?", quote, external_reply: { origin, chat: { id: -5 }, message_id: 3 } }),
    });
    expect((await heard()).flatMap((event) => event.quote ?? [])).toEqual([
      { post, author: "Samovar", ours: true, text: "It is Friday." },
      {
        post: plan.id,
        author: "Max",
        ours: false,
        text: "plan",
        attachments: [expect.objectContaining({ name: "plan.pdf" })],
      },
      { post: expect.any(String), author: "Kim Lee", ours: false, text: "this part" },
      { author: "Zed", ours: false, text: "this part" },
    ]);
  });

  it("groups an album, and sorts media by kind", async () => {
    const { telegram, heard, raw, ira } = await setUp();
    const files = [file("image", "a.jpg", "image/jpeg"), file("file", "b.png", "image/png")];
    await telegram.say(ira, ira, "two", { files });
    await telegram.say(ira, ira, "", { files: [file("voice", "c.ogg", "audio/ogg")] });
    const sizes = [320, 1280, 2560].map((width) => ({ file_id: `w${width}`, width, height: 200 }));
    const gif = { file_id: "gif", mime_type: "image/gif" };
    for (const media of [{ photo: sizes }, { audio: { file_id: "song" } }, { animation: gif, document: gif }]) {
      telegram.inject({ message: raw(media) });
    }
    const events = await heard();
    expect(events.map((event) => event.attachments[0].kind).join()).toBe("image,image,voice,image,voice,file");
    expect(events.slice(0, 2)).toMatchObject([
      { text: "two", album: expect.any(String) },
      { text: "", album: events[0].album },
    ]);
    expect(events[3].attachments[0].ref).toBe("w1280");
  });

  it("puts into words what is neither text nor a file", async () => {
    const { telegram, heard, raw } = await setUp();
    for (const fields of [
      { sticker: { emoji: "👍" } },
      { location: { latitude: 52.5, longitude: 13.4 } },
      { poll: { question: "Lunch?", options: [{ text: "Yes" }, { text: "No" }] } },
      { contact: { first_name: "Bo", phone_number: "+100" } },
      { pinned_message: raw({ text: "a service message" }) },
    ]) {
      telegram.inject({ message: raw(fields) });
    }
    expect((await heard()).map((event) => event.text)).toEqual([
      "[sticker 👍]",
      "[location: 52.5, 13.4]",
      "[poll: Lunch? (Yes / No)]",
      "[contact: Bo, +100]",
    ]);
  });

  it("reports each edit under a key of its own", async () => {
    const { telegram, heard, ira, team } = await setUp();
    const said = await telegram.say(ira, team, "@bot Monday");
    await telegram.edit(said, "@bot Tuesday");
    await telegram.edit(said, "@bot Friday");
    const events = await heard();
    expect(events.slice(1)).toMatchObject(["Tuesday", "Friday"].map((text) => ({ type: "edit", post: said.id, text })));
    expect(new Set(events.map((event) => event.key)).size).toBe(3);
  });

  it("takes no placeholder for a person, and ignores broadcast channels", async () => {
    const { telegram, heard, raw, team } = await setUp();
    const news = { id: -1009, type: "channel", title: "News" };
    await telegram.sayAnonymously(team, "from above");
    telegram.inject({ message: raw({ text: "news", sender_chat: news, is_automatic_forward: true }) });
    telegram.inject({ channel_post: raw({ text: "news", chat: news }) });
    const [old_chat_member, new_chat_member] = ["left", "administrator"].map((status) => ({
      status,
      user: telegram.bot,
    }));
    telegram.inject({ my_chat_member: raw({ chat: news, old_chat_member, new_chat_member }) });
    expect((await heard()).map((event) => event.author)).toEqual([
      { id: team.id, is: "anonymous", name: "Team" },
      { id: "telegram:-1009", is: "bot", name: "News" },
    ]);
  });
});

describe("a group's life", () => {
  it("reports one adding, no promotion, and removal or blocking", async () => {
    const { telegram, heard, ira, max, team } = await setUp();
    await telegram.addBot(ira, team);
    await telegram.promoteBot(ira, team);
    await telegram.removeBot(ira, team);
    await telegram.removeBot(max, max);
    await telegram.addBot(max, max);
    expect(await heard()).toMatchObject([
      { type: "added", chat: { id: team.id }, by: { id: ira.id } },
      { type: "removed", chat: { id: team.id } },
      { type: "removed", chat: { id: max.id, type: "private" } },
    ]);
  });

  it("reports who comes and goes, also where only admins are told", async () => {
    const { telegram, heard, raw, max, team } = await setUp();
    await telegram.leave(max, team);
    await telegram.join(max, team);
    const [old_chat_member, new_chat_member] = [true, false].map((is_member) => ({
      status: "restricted",
      is_member,
      user: KIM,
    }));
    telegram.inject({ chat_member: raw({ old_chat_member, new_chat_member }) });
    expect((await heard()).map(({ type, person }) => `${person.name} ${type}`)).toEqual([
      "Max left",
      "Max joined",
      "Kim Lee left",
    ]);
  });

  it("follows an upgrade, and notices a public name", async () => {
    const { telegram, heard, send, ira, team } = await setUp();
    const upgraded = await telegram.upgrade(team);
    const events = await heard();
    const moved = { type: "moved", key: events[0].key, chat: { id: team.id }, to: upgraded.id };
    expect(events).toMatchObject([moved, moved]);
    expect((await failure(send({ chat: team.id }, "hi"))).reason).toEqual({ because: "moved", to: upgraded.id });
    await telegram.expose(upgraded);
    await telegram.say(ira, upgraded, "hello world");
    expect(await heard()).toMatchObject([{ chat: { id: upgraded.id, exposed: true } }]);
  });

  it("asks who is a member, and rejects when Telegram cannot say", async () => {
    const { telegram, channel, ira, max, team } = await setUp();
    await telegram.leave(max, team, { quietly: true });
    const answers = [ira.id, max.id, "telegram:5"].map((person) => channel.isMember(team.id, person));
    expect(await Promise.all(answers)).toEqual([true, false, false]);
    telegram.fail("isMember", team, {});
    await expect(channel.isMember(team.id, ira.id)).rejects.toThrow("500");
  });

  it("is deaf under privacy mode until it is made an admin", async () => {
    const { telegram, channel, heard, ira, team } = await setUp({ privacyMode: true });
    await telegram.say(ira, team, "@bot unheard");
    await telegram.say(ira, team, "/help");
    expect([await channel.isDeafIn(team.id), await channel.isDeafIn(ira.id)]).toEqual([true, false]);
    await telegram.promoteBot(ira, team);
    await telegram.say(ira, team, "heard");
    expect(await channel.isDeafIn(team.id)).toBe(false);
    expect(await heard()).toMatchObject([{ text: "/help" }, { text: "heard" }]);

    const open = await setUp();
    expect(await open.channel.isDeafIn(open.team.id)).toBe(false);
  });
});

describe("downloads", () => {
  it("fetches a file, and stops at the cap whatever size was reported", async () => {
    const { telegram, channel, heard, ira } = await setUp();
    const files = [
      file("image", "cat.jpg", "image/jpeg"),
      file("file", "honest.txt", "text/plain", { bytes: 5000 }),
      file("file", "understated.txt", "text/plain", { data: Buffer.alloc(5000), bytes: 10 }),
    ];
    await telegram.say(ira, ira, "", { files });
    const [cat, honest, understated] = (await heard()).flatMap((event) => event.attachments);
    expect(Buffer.from(await channel.download(cat, 100, never)).toString()).toBe("all of cat.jpg");
    await expect(channel.download(honest, 100, never)).rejects.toThrow("larger than 100");
    await expect(channel.download(understated, 100, never)).rejects.toThrow("larger than 100");
    expect(telegram.downloads).toEqual(["cat.jpg", "understated.txt"]);
  });
});
