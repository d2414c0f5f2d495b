import type pg from "pg";
import { SECOND } from "../../core/clock.ts";
import { messageOf, SetupError } from "../../core/errors.ts";
import { oneAtATime } from "../../core/queue.ts";
import { connect, isFault, nameOf, refusalOf } from "./connection.ts";
import { migrate } from "./format.ts";
import { LIVES } from "./locks.ts";

/** Postgres ends a session that is silent for this long, so a frozen or cut-off worker loses its locks. */
const SILENCE = 30 * SECOND;
const BEAT = 2 * SECOND;

/**
 * The connection that holds this process's locks. Everything that the process writes goes through it, and it is never
 * opened again. So a worker that others take for dead can write nothing more, whatever it believes.
 */
export class Session {
  readonly number: number;
  readonly client: pg.Client;
  /** Resolves, with what to tell the operator, if the session ends other than by `close`. */
  readonly lost: Promise<SetupError>;
  /** Gives `work` the connection to itself. */
  readonly inTurn = oneAtATime();
  readonly #url: string;
  readonly #beat: NodeJS.Timeout;

  #over: SetupError | undefined;
  #announce: (loss: SetupError) => void = () => {};

  static async open(url: string): Promise<Session> {
    const client = await connect(url);
    try {
      await client.query(`SET statement_timeout = 0; SET lock_timeout = 0;
        SET idle_session_timeout = ${SILENCE}; SET idle_in_transaction_session_timeout = ${SILENCE}`);
      await migrate(client, url);
      const { rows } = await client.query(`SELECT number, pg_advisory_lock(${LIVES}, number),
        set_config('samovar.worker', number::text, false) FROM (SELECT nextval('worker_numbers')::integer AS number) next`);
      return new Session(url, client, rows[0].number);
    } catch (error) {
      await client.end();
      throw refusalOf(url, error);
    }
  }

  private constructor(url: string, client: pg.Client, number: number) {
    this.#url = url;
    this.client = client;
    this.number = number;
    this.lost = new Promise((resolve) => {
      this.#announce = resolve;
    });
    client.on("error", (error) => this.lose(error));
    // A failure has been announced through `lost`.
    this.#beat = setInterval(() => this.query("SELECT").catch(() => {}), BEAT).unref();
  }

  /** Set once nothing more can be written. */
  get over(): SetupError | undefined {
    return this.#over;
  }

  /** For whoever has the turn. */
  async send(query: pg.QueryArrayConfig): Promise<unknown[][]> {
    if (this.#over) throw this.#over;
    try {
      return (await this.client.query(query)).rows;
    } catch (error) {
      throw isFault(error) ? this.lose(error) : error;
    }
  }

  query(text: string): Promise<unknown[][]> {
    return this.inTurn(() => this.send({ text, rowMode: "array" }));
  }

  /** Ends the session at once. The database is left as a kill would leave it, so no work is recorded as failed. */
  lose(cause: unknown): SetupError {
    if (this.#over) return this.#over;
    const loss = new SetupError(
      `The connection to the Postgres database ${nameOf(this.#url)} was lost (${messageOf(cause)}), so this process stops. Start it again: its work is kept.`,
    );
    void this.#end(loss);
    this.#announce(loss);
    return loss;
  }

  close(): Promise<void> {
    return this.inTurn(async () => this.#over || this.#end(new SetupError("The database is closed."))).then(() => {});
  }

  #end(why: SetupError): Promise<void> {
    this.#over = why;
    clearInterval(this.#beat);
    return this.client.end();
  }
}
