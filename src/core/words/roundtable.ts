import { lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Position = { stance: string; reasons: string; risk: string };

export const roundtable = english(() => ({
  title: (topic: string) => md`**Roundtable: ${topic}**`,
  opening: (spoken: number, seats: number) => md`${spoken} of ${seats} have given their position…`,
  summing: md`Summing up…`,
  position: (name: string, { stance, reasons, risk }: Position) =>
    lines(md`**${name}:** ${stance}`, reasons, md`_Risk:_ ${risk}`),
  absent: (name: string) => md`**${name}** is absent: the model gave no usable position.`,
  summary: (text: string) => md`**Summary:** ${text}`,
  dissent: (text: string) => md`**Dissent:** ${text}`,
  noSummary: md`_The model gave no usable summary, so the positions stand alone._`,
})).chinese(() => ({
  title: (topic) => md`**圆桌：${topic}**`,
  opening: (spoken, seats) => md`${seats} 位中已有 ${spoken} 位给出立场…`,
  summing: md`正在总结…`,
  position: (name, { stance, reasons, risk }) => lines(md`**${name}：**${stance}`, reasons, md`_风险：_ ${risk}`),
  absent: (name) => md`**${name}** 缺席：模型没有给出可用的立场。`,
  summary: (text) => md`**总结：**${text}`,
  dissent: (text) => md`**异议：**${text}`,
  noSummary: md`_模型没有给出可用的总结，以上是各方立场。_`,
}));
