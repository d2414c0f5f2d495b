import type { Trouble } from "../errors.ts";
import { code, md } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { budget } from "./budget.ts";
import { english } from "./catalogue.ts";

const [KEY, MODEL, URL, ENV] = [
  code("OPENAI_API_KEY"),
  code("SAMOVAR_MODEL"),
  code("OPENAI_BASE_URL"),
  code(".env"),
] as const;

export const trouble = english((manner) => (trouble: Trouble): Text => {
  switch (trouble.kind) {
    case "noModel":
      return md`I have no model yet, so only commands work. To add one, set ${KEY} and ${MODEL} (and ${URL} for any provider but OpenAI) in ${ENV}, and restart me.`;
    case "modelDown":
      return md`The model is not answering (${trouble.detail}).`;
    case "modelKey":
      return md`The model’s provider refused my key. Whoever runs me should check ${KEY}.`;
    case "modelRefused":
      return md`The model’s provider refused the request: ${trouble.detail}`;
    case "badAnswer":
      return md`The model’s answer was unusable. Another try or a stronger model may help.`;
    case "unsupported":
      return trouble.input === "image"
        ? md`My model cannot see images.`
        : md`My model’s provider cannot transcribe voice notes.`;
    case "interrupted":
      return md`I was interrupted during “${trouble.step}” and cannot tell whether it took effect. Please check before you retry.`;
    case "outdated":
      return md`I was upgraded in the middle of this and cannot continue it. Please ask again.`;
    case "cancelled":
      return md`Part of this work was stopped, so I could not finish it.`;
    case "audienceChanged":
      return md`Who may hear what has changed since this began, so I have not gone on with it. Please ask again.`;
    case "overBudget":
      return budget.en(manner).refusal(trouble);
    case "blocked":
      return md`A hook of whoever runs me has blocked this: ${trouble.detail}`;
    case "bug":
      return md`Something went wrong on my side. The details are in my log.`;
  }
}).chinese((manner) => (trouble) => {
  switch (trouble.kind) {
    case "noModel":
      return md`我还没有模型，目前只能使用命令。请在 ${ENV} 里设置 ${KEY} 和 ${MODEL}（OpenAI 以外的提供方还需 ${URL}），然后重启我。`;
    case "modelDown":
      return md`模型没有响应（${trouble.detail}）。`;
    case "modelKey":
      return md`模型提供方拒绝了我的密钥。请运行我的人检查 ${KEY}。`;
    case "modelRefused":
      return md`模型提供方拒绝了请求：${trouble.detail}`;
    case "badAnswer":
      return md`模型给出的回答无法使用。可以重试，或换一个更强的模型。`;
    case "unsupported":
      return trouble.input === "image" ? md`我的模型无法查看图片。` : md`我的模型提供方无法转写语音。`;
    case "interrupted":
      return md`我在执行“${trouble.step}”时被中断，无法确定它是否已生效。重试前请先检查。`;
    case "outdated":
      return md`我在处理这件事的途中升级了，无法继续。请再问一次。`;
    case "cancelled":
      return md`这项工作有一部分被停止了，所以没能完成。`;
    case "audienceChanged":
      return md`这件事开始之后权限发生了变化，所以我没有继续。请再问一次。`;
    case "overBudget":
      return budget.zh(manner).refusal(trouble);
    case "blocked":
      return md`运行我的人设置的钩子阻止了这件事：${trouble.detail}`;
    case "bug":
      return md`我这边出了问题，详情记录在日志里。`;
  }
});
