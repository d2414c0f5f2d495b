import { bullets, code, md, paragraphs } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Persona = { id: string; description: string };
const listed = (personas: Persona[]) => bullets(personas.map(({ id, description }) => md`${code(id)} ${description}`));

export const roundtable = english(({ cmd }) => ({
  title: (question: string) => md`**Roundtable: ${question}**`,
  framing: md`Framing the question…`,
  opening: (names: string[]) => md`${names.join(", ")}: each is taking a position…`,
  challenging: md`They are testing each other’s arguments…`,
  recommendation: (option: string) => md`**Recommendation: ${option}**`,
  split: md`**No recommendation: the table is evenly split.**`,
  byConfidence: md`_The votes are equal, so the surer side won._`,
  noSummary: md`_The model gave no usable summary._`,
  absent: (names: string[]) => md`_Absent: ${names.join(", ")}_`,
  thin: (names: string[]) => md`_Added little of their own: ${names.join(", ")}_`,
  side: (option: string, names: string[]) => md`${names.length} · ${option}: ${names.join(", ")}`,
  field: (label: string, text: string) => md`**${label}:** ${text}`,
  by: (label: string, name: string) => `${label} (${name})`,
  dissent: "Dissent",
  premortem: "How it could fail",
  wouldChange: "Would change it",
  nextStep: "Next step",

  options: "Options",
  somethingElse: "Something else",
  known: "Known",
  stance: "Opening stance",
  confidences: { low: "low confidence", medium: "medium confidence", high: "high confidence" },
  thinMark: "still thin after a second try",
  absentMark: "Absent: the model gave no usable position",
  reasons: "Reasons",
  risk: "Risk",
  challenged: "When challenged",
  afterwards: "Afterwards",
  moved: (option: string, by?: string) =>
    by
      ? `Moved to ${option}, by ${by}’s argument`
      : `Wanted to move to ${option}, but named no argument for it, so the opening stance counts`,
  summary: "Summary",

  adopt: "Adopt",
  others: "Other option",
  reject: "Reject",
  round: "Another round",
  sprint: "Start a sprint",
  record: "Full record",
  adopted: (by: string, option: string) => md`✓ ${by} adopted **${option}**. It is in ${cmd("decisions")}.`,
  rejected: (by: string) => md`✗ Rejected by ${by}.`,
  decision: (question: string, option: string) => `${question} Decided: ${option}`,
  whatIsNew: (name: string) =>
    md`${name}, your next message here tells the table what it did not know: a fact, a figure or a link.`,
  pushback: md`That holds nothing that the table did not know, so the vote stands. Bring a new fact, or adopt another option: the decision is yours.`,
  replaced: md`_A later round has replaced this one._`,

  noSuchPersona: (name: string) => md`There is no persona called “${name}”. ${cmd("personas")} lists them.`,
  tooFew: md`A roundtable takes at least two personas. For one, use ${cmd("ask sceptic QUESTION")}.`,
  askUsage: (ids: string[]) =>
    md`Name a persona first, like this: ${cmd("ask sceptic will this plan work?")} There are: ${ids.join(", ")}.`,
  personas: (personas: Persona[]) =>
    paragraphs(
      md`**Personas**`,
      listed(personas),
      md`Pick a table with ${cmd("roundtable with finance, sceptic: QUESTION")}, or ${cmd("ask sceptic QUESTION")}. Admins add one with ${cmd("personas add NAME: HOW IT THINKS")}.`,
    ),
  personaUsage: (longest: number) =>
    md`Give it a short name and up to ${longest} characters, like this: ${cmd("personas add Lawyer: You think in liabilities. You change your mind for a ruling.")}`,
  personaAdded: (name: string, id: string) =>
    md`${name} can now sit at a roundtable in any chat. Try ${cmd(`ask ${id} QUESTION`)}.`,
  personaTaken: (name: string) => md`There is a persona called ${name} already. Choose another name.`,
  personaRemoved: (name: string) => md`Your own ${name} is removed.`,
  notOurPersona: (name: string) => md`Your team has added no persona called ${name}.`,
})).chinese(({ cmd }) => ({
  title: (question) => md`**圆桌：${question}**`,
  framing: md`正在梳理问题…`,
  opening: (names) => md`${names.join("、")} 正在各自给出立场…`,
  challenging: md`正在互相检验论点…`,
  recommendation: (option) => md`**建议：${option}**`,
  split: md`**没有建议：各方势均力敌。**`,
  byConfidence: md`_票数相同，把握更高的一方胜出。_`,
  noSummary: md`_模型没有给出可用的总结。_`,
  absent: (names) => md`_缺席：${names.join("、")}_`,
  thin: (names) => md`_缺少独立见解：${names.join("、")}_`,
  side: (option, names) => md`${names.length} 票 · ${option}：${names.join("、")}`,
  field: (label, text) => md`**${label}：** ${text}`,
  by: (label, name) => `${label}（${name}）`,
  dissent: "异议",
  premortem: "可能如何失败",
  wouldChange: "改变结论的条件",
  nextStep: "下一步",

  options: "选项",
  somethingElse: "其他做法",
  known: "已知",
  stance: "最初立场",
  confidences: { low: "把握低", medium: "把握中等", high: "把握高" },
  thinMark: "重问一次后仍然空泛",
  absentMark: "缺席：模型没有给出可用的立场",
  reasons: "理由",
  risk: "风险",
  challenged: "回应质疑",
  afterwards: "之后",
  moved: (option, by) =>
    by ? `被 ${by} 的论点说服，改为 ${option}` : `想改为 ${option}，但没有指出是哪个论点，因此仍按最初立场计票`,
  summary: "总结",

  adopt: "采纳",
  others: "其他选项",
  reject: "否决",
  round: "再来一轮",
  sprint: "开始冲刺",
  record: "完整记录",
  adopted: (by, option) => md`✓ ${by} 采纳了 **${option}**，已列入 ${cmd("decisions")}。`,
  rejected: (by) => md`✗ ${by} 已否决。`,
  decision: (question, option) => `${question} 决定：${option}`,
  whatIsNew: (name) => md`${name}，请在下一条消息里告诉圆桌它不知道的情况：事实、数据或链接。`,
  pushback: md`这里面没有圆桌不知道的情况，所以表决结果不变。请提供新的事实，或直接采纳其他选项：决定权在你。`,
  replaced: md`_已被之后的一轮取代。_`,

  noSuchPersona: (name) => md`没有名为“${name}”的角色。${cmd("personas")} 会列出全部角色。`,
  tooFew: md`圆桌至少需要两位角色。只问一位请用 ${cmd("ask 质疑者 问题")}。`,
  askUsage: (ids) => md`请先写角色名，例如：${cmd("ask 质疑者 这个计划可行吗？")} 现有角色：${ids.join("、")}。`,
  personas: (personas) =>
    paragraphs(
      md`**角色**`,
      listed(personas),
      md`用 ${cmd("roundtable 请财务、质疑者：问题")} 指定参与者，或用 ${cmd("ask 质疑者 问题")} 单独询问。管理员可用 ${cmd("personas add 名字：思考方式")} 添加。`,
    ),
  personaUsage: (longest) =>
    md`请给出简短的名字和不超过 ${longest} 个字符的描述，例如：${cmd("personas add 法务：你关注法律责任。判例能改变你的看法。")}`,
  personaAdded: (name, id) => md`${name} 现在可以参加任何聊天里的圆桌了。试试 ${cmd(`ask ${id} 问题`)}。`,
  personaTaken: (name) => md`已经有名为 ${name} 的角色了，请换一个名字。`,
  personaRemoved: (name) => md`已删除你们自己的 ${name}。`,
  notOurPersona: (name) => md`你们没有添加过名为 ${name} 的角色。`,
}));
