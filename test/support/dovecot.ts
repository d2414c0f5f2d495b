import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { expect, onTestFinished } from "vitest";
import { tempFolder } from "./store.ts";
import { freePort } from "./team.ts";

const NOBODY = 65_534;
export const PASSWORD = "the-mailbox-password";

/** Dovecot 2.3 on loopback, with one user. It keeps no mail as root, and needs no root either. */
export async function dovecot() {
  const [folder, port, me] = [tempFolder(), await freePort(), userInfo()];
  const owner = me.uid === 0 ? { uid: NOBODY, gid: NOBODY } : me;
  chmodSync(folder, 0o755);
  mkdirSync(join(folder, "mail"));
  chownSync(join(folder, "mail"), owner.uid, owner.gid);
  const asMe = `default_internal_user = ${me.username}\ndefault_login_user = ${me.username}\ndefault_internal_group = ${me.username}`;
  writeFileSync(
    join(folder, "dovecot.conf"),
    `${me.uid === 0 ? "" : asMe}
    base_dir = ${folder}/run
    state_dir = ${folder}/state
    log_path = ${folder}/log
    protocols = imap
    listen = 127.0.0.1
    ssl = no
    auth_failure_delay = 0
    first_valid_uid = 1
    mail_location = maildir:${folder}/mail
    passdb {\n driver = static\n args = password=${PASSWORD}\n}
    userdb {\n driver = static\n args = uid=${owner.uid} gid=${owner.gid} home=${folder}/mail\n}
    service anvil {\n chroot =\n}
    service imap-login {\n chroot =\n inet_listener imap {\n port = ${port}\n}\n}
    `,
  );
  let child: ReturnType<typeof spawn>;

  async function session(work) {
    const imap = new ImapFlow({
      host: "127.0.0.1",
      port,
      secure: false,
      auth: { user: "bot", pass: PASSWORD },
      logger: false,
    });
    await imap.on("error", () => {}).connect();
    return work(imap).finally(() => imap.close());
  }
  const server = {
    session,
    yaml: (chat, more = {}) =>
      JSON.stringify({
        mail: {
          host: "127.0.0.1",
          port,
          security: "none",
          user: "bot",
          password: PASSWORD,
          folder: "Team",
          from: "Ana@example.com, @vendor.example",
          chat,
          ...more,
        },
      }),
    /** Resolves to its UID. */
    receive: (source, time?) => session(async (imap) => (await imap.append("Team", source, [], time)).uid),
    async start() {
      child = spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], { stdio: "inherit" });
      await expect.poll(() => session((imap) => imap.mailboxCreate("Team"))).toBeTruthy();
    },
    async stop() {
      if (child.exitCode === null && child.kill()) await once(child, "exit");
    },
  };
  onTestFinished(server.stop);
  await server.start();
  return server;
}
