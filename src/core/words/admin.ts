import { bullets, code, joined, md, paragraphs } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Role = "operator" | "owner" | "admin" | "approved" | "none" | "waiting" | "rejected" | "blocked";
type Kind = "open" | "private" | "guest";
type Person = { id: string; name: string; role: Role };
type Group = { id: string; title: string; kind: Kind; status: "enabled" | "blocked" | "removed" | "imported" };

const entry = (name: string, id: string, standing: string) => md`${name} (${code(id)}): ${standing}`;
const stateOf = (group: Group) => (group.status === "enabled" ? group.kind : group.status);

export const admin = english(({ cmd }) => {
  const roles = {
    operator: "owner, at the terminal",
    owner: "an owner",
    admin: "an admin",
    approved: "approved",
    none: "able to use me only as a member of a group",
    waiting: "waiting for approval",
    rejected: "rejected",
    blocked: "blocked",
  };
  const states = {
    open: "open",
    private: "private",
    guest: "guest",
    blocked: "blocked",
    removed: "I was removed",
    imported: "imported",
  };
  const usage = bullets([
    md`${cmd("admin")} lists people and groups`,
    md`${cmd("admin promote NAME")} or ${code("demote")}: appoint admins (owners only)`,
    md`${cmd("admin approve NAME")}: let someone use me in private`,
    md`${cmd("admin block NAME")} or ${code("unblock")}: a person, a group, or ${code("here")}`,
    md`${cmd("admin kind open")}, ${code("private")} or ${code("guest")}: this group, or one named after it`,
    md`${cmd("admin reader NAME to CHAT")} or ${code("reader remove NAME from CHAT")}: who reads an imported chat (owners only)`,
  ]);
  return {
    usage,
    list: (people: Person[], groups: Group[]) =>
      paragraphs(
        md`**People**`,
        bullets(people.map((person) => entry(person.name, person.id, roles[person.role]))),
        md`**Groups**`,
        groups.length > 0
          ? bullets(groups.map((group) => entry(group.title, group.id, states[stateOf(group)])))
          : "None yet. Add me to one.",
        md`${cmd("admin help")} shows how to change these.`,
      ),
    unknown: (name: string) =>
      md`I know nobody and no group called “${name}”. Try a name, a handle or an id from ${cmd("admin")}.`,
    ambiguous: (ids: string[]) => md`That name fits several. Use an id: ${joined(ids.map(code), ", ")}.`,
    notImported: (name: string) => md`There is no imported chat called “${name}”. A live group is read by its members.`,
    onlyImported: (title: string) =>
      md`${title} is only imported. Choose who reads it with ${cmd("admin reader NAME to CHAT")}.`,
    reader: (name: string, title: string, reads: boolean) =>
      md`${name} can ${reads ? "now" : "no longer"} hear ${title} in private.`,
    ownersStay: md`An owner’s role cannot be changed from chat.`,
    notAPerson: md`Bots and anonymous senders cannot hold a role.`,
    personIs: (name: string, role: Role) => md`${name} is ${roles[role]}.`,
    groupBlocked: (id: string) =>
      md`${code(id)} is blocked: I store and answer nothing there. To undo it, tell me ${cmd(`admin unblock ${id}`)} in private.`,
    groupUnblocked: (id: string) => md`${code(id)} is not blocked.`,
    kindSet: (id: string, kind: Kind) => md`${code(id)} is now ${states[kind]}, and I have said so there.`,
  };
}).chinese(({ cmd }) => {
  const roles = {
    operator: "所有者（终端）",
    owner: "所有者",
    admin: "管理员",
    approved: "已批准",
    none: "仅能以群成员身份使用",
    waiting: "等待批准",
    rejected: "已拒绝",
    blocked: "已屏蔽",
  };
  const states = {
    open: "开放群",
    private: "私密群",
    guest: "访客群",
    blocked: "已屏蔽",
    removed: "我已被移出",
    imported: "已导入",
  };
  return {
    usage: bullets([
      md`${cmd("admin")} 列出人员和群`,
      md`${cmd("admin promote 名字")} 或 ${code("demote")}：任免管理员（仅所有者）`,
      md`${cmd("admin approve 名字")}：允许某人私聊使用我`,
      md`${cmd("admin block 名字")} 或 ${code("unblock")}：某个人、某个群，或 ${code("here")}（本群）`,
      md`${cmd("admin kind open")}、${code("private")} 或 ${code("guest")}：设置本群，或后面写明的群`,
      md`${cmd("admin reader 名字 to 聊天")} 或 ${code("reader remove 名字 from 聊天")}：谁能读导入的聊天（仅所有者）`,
    ]),
    list: (people, groups) =>
      paragraphs(
        md`**人员**`,
        bullets(people.map((person) => entry(person.name, person.id, roles[person.role]))),
        md`**群**`,
        groups.length > 0
          ? bullets(groups.map((group) => entry(group.title, group.id, states[stateOf(group)])))
          : "还没有。把我加进一个群吧。",
        md`${cmd("admin help")} 说明如何修改。`,
      ),
    unknown: (name) => md`我不认识叫“${name}”的人或群。请使用名字、用户名或 ${cmd("admin")} 里的 id。`,
    ambiguous: (ids) => md`这个名字对应多个对象，请使用 id：${joined(ids.map(code), "、")}。`,
    notImported: (name) => md`没有名为“${name}”的导入聊天。现有的群由其成员读取。`,
    onlyImported: (title) => md`${title} 只是导入的聊天。可用 ${cmd("admin reader 名字 to 聊天")} 指定谁能读。`,
    reader: (name, title, reads) => md`${name} ${reads ? "现在可以" : "不再能"}在私聊中了解 ${title} 的内容。`,
    ownersStay: md`所有者的角色不能在聊天中修改。`,
    notAPerson: md`机器人和匿名发言者不能拥有角色。`,
    personIs: (name, role) => md`${name} 现在的身份：${roles[role]}。`,
    groupBlocked: (id) =>
      md`${code(id)} 已屏蔽：我不会在那里保存或回答任何内容。如需撤销，请私聊我发送 ${cmd(`admin unblock ${id}`)}。`,
    groupUnblocked: (id) => md`${code(id)} 未被屏蔽。`,
    kindSet: (id, kind) => md`${code(id)} 现在是${states[kind]}，我已在群里说明。`,
  };
});
