import { bullets, lines, md, paragraphs } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Entry = { name: string; description: string; uses: number };
type Version = { number: number; when: string; by?: string; takenBack: boolean };

export const skills = english(({ cmd }) => ({
  list: (entries: Entry[]) =>
    paragraphs(
      md`**Skills**`,
      bullets(
        entries.map(
          ({ name, description, uses }) =>
            md`${cmd(name)} ${description}${uses > 0 ? md` _(${uses === 1 ? "1 use" : `${uses} uses`})_` : ""}`,
        ),
      ),
      md`${cmd("skill save")} makes a skill of what I have just done.`,
    ),
  usage: bullets([
    md`${cmd("skill save NAME")} drafts a skill from my last answer`,
    md`${cmd("skill show NAME")} sends its file`,
    md`${cmd("skill history NAME")} lists its versions`,
    md`${cmd("skill diff NAME 1 2")} compares two`,
    md`${cmd("skill rollback NAME 1")} goes back to one`,
  ]),
  unknown: (name: string) => md`There is no skill ${name}. ${cmd("skills")} lists what there is.`,
  badName: (name: string) =>
    md`A skill cannot be saved as ${name}. Choose up to 40 letters, digits and hyphens that are not a built-in command.`,
  needs: (skill: string, inputs: string[]) =>
    paragraphs(md`For **${skill}** I need to know:`, bullets(inputs), md`_Answer here, or reply to this._`),
  objections: (open: string[] | "unchecked") =>
    open === "unchecked"
      ? md`_The critic could not check this._`
      : open.length > 0 && lines(md`_After two rewrites, the critic still objects:_`, bullets(open)),

  nothingToSave: md`I have given no answer here to make a skill of. Ask me to do the work first.`,
  drafting: md`Drafting a skill…`,
  offer: (times: number, work: string) =>
    md`I have done this sort of work ${times} times: “${work}”. Shall I draft a skill for it?`,
  draftIt: "Draft a skill",
  draft: (skill: string, by: string, isChange: boolean) =>
    md`${by} proposes ${isChange ? "this change to" : "a new skill,"} **${skill}**. It goes live when an admin approves it.`,
  showAdmins: "Show the admins",
  shown: md`_The admins have been shown this text, and nothing else of this chat._`,
  discard: "Discard",
  live: (skill: string, by: string) =>
    md`${by} approved ${cmd(skill)}. It works wherever the chat that it came from is heard.`,
  discarded: (skill: string, by: string) => md`${by} discarded the draft of **${skill}**.`,

  unchanged: (name: string) => md`**${name}** is as it came with Samovar.`,
  history: (name: string, versions: Version[]) =>
    lines(
      md`**${name}**, newest first`,
      bullets(
        versions.map(
          ({ number, when, by, takenBack }) =>
            md`v${number}, ${when}: ${by ? `${takenBack ? "rolled back" : "saved"} by ${by}` : "from its file"}`,
        ),
      ),
    ),
  noSuchVersion: (name: string, last: number) => md`**${name}** has no version after ${last}.`,
  diff: (name: string, from: number, to: number, same: boolean) =>
    md`**${name}**, v${from} to v${to}${same ? ": no difference." : ""}`,
  inUse: (name: string, number: number) => md`**${name}** is at v${number} already.`,
  onlyAFile: (name: string) => md`That leaves **${name}** as its file has it. To remove the skill, delete its folder.`,
  rolledBack: (name: string, number: number) =>
    number > 0
      ? md`**${name}** is now as it was in v${number}.`
      : md`**${name}** is now as it was before anything was saved.`,
})).chinese(({ cmd }) => ({
  list: (entries) =>
    paragraphs(
      md`**技能**`,
      bullets(
        entries.map(
          ({ name, description, uses }) => md`${cmd(name)} ${description}${uses > 0 ? md` _（用过 ${uses} 次）_` : ""}`,
        ),
      ),
      md`${cmd("skill save")} 可以把我刚才的做法存为技能。`,
    ),
  usage: bullets([
    md`${cmd("skill save 名称")} 根据我上一个回答起草技能`,
    md`${cmd("skill show 名称")} 发送技能文件`,
    md`${cmd("skill history 名称")} 列出版本`,
    md`${cmd("skill diff 名称 1 2")} 比较两个版本`,
    md`${cmd("skill rollback 名称 1")} 回到某个版本`,
  ]),
  unknown: (name) => md`没有 ${name} 这项技能。${cmd("skills")} 会列出现有技能。`,
  badName: (name) => md`技能不能叫 ${name}。请用不超过 40 个字母、数字或连字符，且不要与内置命令重名。`,
  needs: (skill, inputs) =>
    paragraphs(md`开始 **${skill}** 之前，我需要知道：`, bullets(inputs), md`_请直接在这里回答，或回复这条消息。_`),
  objections: (open) =>
    open === "unchecked"
      ? md`_评审未能检查这份结果。_`
      : open.length > 0 && lines(md`_重写两次后，评审仍有异议：_`, bullets(open)),

  nothingToSave: md`我在这里还没有可以存为技能的回答。请先让我把事情做一遍。`,
  drafting: md`正在起草技能…`,
  offer: (times, work) => md`这类工作我已经做过 ${times} 次：“${work}”。要为它起草一项技能吗？`,
  draftIt: "起草技能",
  draft: (skill, by, isChange) => md`${by} 提议${isChange ? "修改技能" : "新增技能"} **${skill}**，管理员批准后生效。`,
  showAdmins: "交给管理员",
  shown: md`_管理员只会看到这段文本，看不到本聊天的其他内容。_`,
  discard: "丢弃",
  live: (skill, by) => md`${by} 已批准 ${cmd(skill)}。凡是能听到其来源聊天的地方都可以使用。`,
  discarded: (skill, by) => md`${by} 已丢弃 **${skill}** 的草稿。`,

  unchanged: (name) => md`**${name}** 仍是 Samovar 自带的版本。`,
  history: (name, versions) =>
    lines(
      md`**${name}**（由新到旧）`,
      bullets(
        versions.map(
          ({ number, when, by, takenBack }) =>
            md`v${number}，${when}：${by ? `${by} ${takenBack ? "回滚" : "保存"}` : "来自文件"}`,
        ),
      ),
    ),
  noSuchVersion: (name, last) => md`**${name}** 最新只到版本 ${last}。`,
  diff: (name, from, to, same) => md`**${name}**，v${from} 到 v${to}${same ? "：没有差别。" : ""}`,
  inUse: (name, number) => md`**${name}** 已经是 v${number}。`,
  onlyAFile: (name) => md`**${name}** 以文件内容为准。要移除这项技能，请删除它的文件夹。`,
  rolledBack: (name, number) =>
    number > 0 ? md`**${name}** 已恢复为 v${number} 的内容。` : md`**${name}** 已恢复到保存之前的状态。`,
}));
