import { z } from "zod";
import { fold } from "../../core/text.ts";

export const Report = z.object({
  problem: z.string().min(1),
  rootCause: z.string().describe('"" if nobody has said'),
  confidence: z
    .enum(["low", "medium", "high"])
    .describe("In the root cause's source: high if verified, low if hearsay or a guess"),
  status: z.enum(["open", "mitigated", "fixed"]),
  fix: z.string().describe('"" if nobody has said'),
});
export type Report = z.infer<typeof Report>;

const FIELDS: Record<keyof Report, string> = {
  problem: "problem|问题",
  rootCause: "root[ -]?cause|cause|根因|根本原因|原因",
  confidence: "(?:source )?confidence|置信度",
  status: "status|状态",
  fix: "fix|修复|解决办法",
};
const LABEL = new RegExp(`(?:^|[\\s;,.；，。])(${Object.values(FIELDS).join("|")})\\s*[:：=]`, "i");

const IN_CHINESE: Record<string, string> = {
  高: "high",
  中: "medium",
  低: "low",
  未解决: "open",
  已缓解: "mitigated",
  已修复: "fixed",
};

/** A report that was typed with its labels needs no model. */
export function typedReport(text: string): Report | undefined {
  const [lead = "", ...parts] = text.split(LABEL);
  const given = (field: keyof Report): string | undefined => {
    const at = parts.findIndex((part, index) => index % 2 === 0 && new RegExp(`^(${FIELDS[field]})$`, "i").test(part));
    return at < 0 ? undefined : parts[at + 1]?.trim().replace(/[;,.；，。]$/, "");
  };
  const choice = (field: keyof Report, otherwise: string): string =>
    IN_CHINESE[given(field) ?? ""] ?? fold(given(field) ?? otherwise);
  const fix = given("fix") ?? "";
  const problem = given("problem") ?? lead.trim().replace(/[;,.；，。]$/, "");
  return Report.safeParse({
    problem,
    rootCause: given("rootCause"),
    fix,
    confidence: choice("confidence", "medium"),
    status: choice("status", "open"),
  }).data;
}
