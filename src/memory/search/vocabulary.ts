const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Grammar, which is neither indexed nor searched for. A change here reaches only what is indexed afterwards. */
export const ENGLISH_FILLERS = setOf(`
  a about after again all also am an and another any are as at be because been before being between both but by can
  could did do does doing done during each else ever for from had has have having he her here hers herself him himself
  his how i if in into is it its itself just me might more most much must my myself no nor not of on only or other our
  ours out over own same shall she should since so some such than that the their theirs them themselves then there these
  they this those through to too under up us very was we were what when where whether which while who whom whose why will
  with would you your yours yourself`);

/** Words of asking, and verbs that fit any sentence. They count for little in a query that has other words. */
export const ENGLISH_ASKING = setOf(`
  anybody anyone anything someone somebody something please pls remind tell know remember recall say said says mention
  mentioned mentions talk talked discuss discussed think kind kinds type types sort many thing things likely get got go
  went make made take took like happen happened hi hey hello thanks ok okay now still currently recently long often`);

export const CHINESE_FILLERS = setOf(`
  的 地 得 了 着 过 是 在 有 和 与 跟 及 或 也 都 就 还 又 很 把 被 给 对 为 从 向 于 以 之 而 并 会 要 能 吗 呢 吧 啊 呀 嘛 哦 不 没
  我 你 您 他 她 它 们 我们 咱们 你们 他们 她们 它们 自己 大家 这 那 这个 那个 这些 那些 个 些 一个 一些 一下 里 中 上 时 后 来 去 做
  什么 什么样 什么时候 时候 为什么 怎么 怎样 怎么样 如何 哪 哪个 哪些 哪里 哪儿 哪种 哪类 哪一 谁 几 多少 多久 何时 是否 有没有 是不是
  请 请问 知道 记得 告诉 说 提到 关于 以及 或者 还是 可以 可能 已经 没有 正在 来着`);

/** The stemmer only trims endings. Forms that are also common words of their own (`left`, `saw`) are among these. */
export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  `begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children,
  choose chose chosen, come came, deal dealt, draw drew drawn, drink drank, drive drove driven, eat ate eaten,
  fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
  freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, leave left, lend lent, lose lost,
  make made, man men, mean meant, meet met, pay paid, person people, rebuild rebuilt, rewrite rewrote rewritten,
  ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, shoot shot, show shown, sing sang sung,
  sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam, take took taken,
  teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke, wear wore worn,
  win won, woman women, write wrote written`
    .split(/,\s+/)
    .flatMap((forms) => {
      const [base = "", ...others] = forms.split(" ");
      return others.map((other): [string, string] => [other, base]);
    }),
);
