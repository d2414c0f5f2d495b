-- What only Postgres has.

-- The word index, used by src/memory/search/postings.ts alone.
CREATE TABLE search_words (
  "token" text COLLATE "C" NOT NULL,
  "key" bigint NOT NULL,
  PRIMARY KEY ("token", "key")
);

-- Each process that opens the database takes a number, which is never given out again.
CREATE SEQUENCE worker_numbers AS integer;

-- The order of the runs in lanes. It is drawn under the writing lock, so it is that of their commits.
CREATE SEQUENCE lane_order AS integer CYCLE;

-- Whose call it is, so that one under way can be told from one that died with its worker.
ALTER TABLE model_calls ADD COLUMN "worker" integer;
ALTER TABLE model_calls ALTER COLUMN "worker" SET DEFAULT current_setting('samovar.worker')::integer;
CREATE INDEX model_calls_pending ON model_calls ("worker") WHERE "outcome" = 'pending';

CREATE TABLE workspace_files (
  "family" text COLLATE "C" NOT NULL,
  "workspace" text COLLATE "C" NOT NULL,
  "path" text COLLATE "C" NOT NULL,
  "version" text COLLATE "C" NOT NULL,
  "mode" bigint NOT NULL,
  "content" bytea NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX workspace_files_by_workspace ON workspace_files ("family", "workspace");
