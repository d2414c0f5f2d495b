// The least that a bot can be: grammY and openai, with no storage, access rules or context.
import { Bot } from "grammy";
import OpenAI from "openai";

const { TELEGRAM_BOT_TOKEN, TELEGRAM_API_ROOT, SAMOVAR_MODEL } = process.env;
const openai = new OpenAI();
const bot = new Bot(TELEGRAM_BOT_TOKEN, { client: { apiRoot: TELEGRAM_API_ROOT } });

bot.on("message:text", async (context) => {
  const messages = [{ role: "user", content: context.message.text }];
  const { choices } = await openai.chat.completions.create({ model: SAMOVAR_MODEL, messages });
  await context.reply(choices[0].message.content);
});

await bot.start();
