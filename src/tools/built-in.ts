/** What a skill or specialist may name, for checking its file where no bot is running. A test keeps it true. */
export const BUILT_IN_TOOLS = [
  "command",
  "more_tools",
  "plan",
  "post",
  "propose_skill",
  "read_file",
  "read_page",
  "read_skill",
  "run",
  "search",
  "send_file",
  "web_search",
  "write_file",
];
