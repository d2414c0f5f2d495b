-- The tables of src/store/schema/, as of SQLite's format 4. Text sorts by its bytes, as it does there.

CREATE TABLE firings (
  "event" text COLLATE "C" PRIMARY KEY,
  "rule" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "depth" bigint NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX firings_by_rule ON firings ("rule", "chat", "time");

CREATE TABLE happenings (
  "id" text COLLATE "C" PRIMARY KEY,
  "what" text COLLATE "C" NOT NULL
);

CREATE TABLE occurrences (
  "schedule" text COLLATE "C" NOT NULL,
  "due_at" bigint NOT NULL,
  "fired_at" bigint NOT NULL,
  "covers" bigint NOT NULL,
  PRIMARY KEY ("schedule", "due_at")
);

CREATE TABLE schedules (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "creator" text COLLATE "C" NOT NULL,
  "skill" text COLLATE "C" NOT NULL,
  "args" text COLLATE "C" NOT NULL,
  "recipient" text COLLATE "C",
  "cron" text COLLATE "C",
  "every" bigint,
  "zone" text COLLATE "C" NOT NULL,
  "next_at" bigint,
  "paused_at" bigint,
  "failures" bigint NOT NULL DEFAULT 0,
  "last_failed" boolean NOT NULL DEFAULT false
);
CREATE INDEX schedules_by_time ON schedules ("next_at");
CREATE INDEX schedules_by_scope ON schedules ("scope");

CREATE TABLE accounts (
  "name" text COLLATE "C" PRIMARY KEY,
  "tokens" bigint NOT NULL,
  "micros" bigint NOT NULL,
  "raises" bigint NOT NULL DEFAULT 0
);

CREATE TABLE limits (
  "name" text COLLATE "C" PRIMARY KEY,
  "tokens" bigint,
  "micros" bigint
);

CREATE TABLE events (
  "id" text COLLATE "C" PRIMARY KEY,
  "key" text COLLATE "C" NOT NULL,
  "type" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "post" text COLLATE "C",
  "person" text COLLATE "C",
  "reason" text COLLATE "C",
  "received_at" bigint NOT NULL
);
CREATE UNIQUE INDEX events_by_key ON events ("key");
CREATE INDEX events_by_thread ON events ("chat", "thread", "id");
CREATE INDEX events_by_post ON events ("chat", "post");
CREATE INDEX events_by_reason ON events ("chat", "reason", "received_at");

CREATE TABLE cases (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "kind" text COLLATE "C" NOT NULL,
  "trigger" text COLLATE "C" NOT NULL,
  "details" text COLLATE "C" NOT NULL,
  "outside" boolean NOT NULL,
  "author" text COLLATE "C" NOT NULL,
  "author_name" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX cases_by_scope ON cases ("scope");

CREATE TABLE compactions (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "session" text COLLATE "C" NOT NULL,
  "up_to" text COLLATE "C" NOT NULL,
  "decisions" text COLLATE "C" NOT NULL,
  "open_questions" text COLLATE "C" NOT NULL,
  "outside" boolean NOT NULL
);
CREATE INDEX compactions_by_session ON compactions ("session", "up_to");

CREATE TABLE constraints (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "session" text COLLATE "C" NOT NULL,
  "message" text COLLATE "C" NOT NULL,
  "author_name" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL
);
CREATE INDEX constraints_by_session ON constraints ("session");

CREATE TABLE edges (
  "from" text COLLATE "C" NOT NULL,
  "type" text COLLATE "C" NOT NULL,
  "to" text COLLATE "C" NOT NULL,
  PRIMARY KEY ("from", "type", "to")
);
CREATE INDEX edges_by_target ON edges ("to");

CREATE TABLE facts (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "kind" text COLLATE "C" NOT NULL,
  "subject" text COLLATE "C" NOT NULL,
  "speaker" text COLLATE "C" NOT NULL,
  "speaker_name" text COLLATE "C" NOT NULL,
  "source" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "post" text COLLATE "C",
  "quote" text COLLATE "C" NOT NULL,
  "confidence" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL,
  "until" bigint,
  "checked_at" bigint NOT NULL
);
CREATE INDEX facts_by_scope ON facts ("scope", "time");
CREATE INDEX facts_by_speaker ON facts ("speaker");
CREATE INDEX facts_by_source ON facts ("source");

CREATE TABLE instructions (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "author" text COLLATE "C" NOT NULL,
  "for_all" boolean NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX instructions_by_scope ON instructions ("scope");

CREATE TABLE notices (
  "id" text COLLATE "C" PRIMARY KEY,
  "person" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "about" text COLLATE "C" NOT NULL,
  "content" text COLLATE "C" NOT NULL,
  "announced" boolean NOT NULL DEFAULT false,
  "time" bigint NOT NULL
);
CREATE INDEX notices_by_person ON notices ("person");
CREATE INDEX notices_by_subject ON notices ("about");

CREATE TABLE tombstones (
  "chat" text COLLATE "C" NOT NULL,
  "post" text COLLATE "C" NOT NULL,
  PRIMARY KEY ("chat", "post")
);

CREATE TABLE uses (
  "item" text COLLATE "C" PRIMARY KEY,
  "count" bigint NOT NULL,
  "last_at" bigint NOT NULL
);

CREATE TABLE works (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "kind" text COLLATE "C" NOT NULL,
  "asker" text COLLATE "C" NOT NULL,
  "title" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "run" text COLLATE "C" NOT NULL,
  "record" text COLLATE "C",
  "time" bigint NOT NULL
);
CREATE INDEX works_by_asker ON works ("asker", "time");
CREATE INDEX works_by_run ON works ("run");

CREATE TABLE failures (
  "id" text COLLATE "C" PRIMARY KEY,
  "skill" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "event" text COLLATE "C" NOT NULL,
  "by" text COLLATE "C" NOT NULL,
  "kind" text COLLATE "C",
  "text" text COLLATE "C" NOT NULL,
  "severe" boolean NOT NULL,
  "lesson" text COLLATE "C",
  "time" bigint NOT NULL
);
CREATE INDEX failures_by_kind ON failures ("skill", "kind");
CREATE INDEX failures_by_event ON failures ("event");

CREATE TABLE lessons (
  "id" text COLLATE "C" PRIMARY KEY,
  "skill" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "kinds" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "replaces" text COLLATE "C" NOT NULL,
  "clean_runs" text COLLATE "C" NOT NULL,
  "relapsed" boolean NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX lessons_by_skill ON lessons ("skill", "status");

CREATE TABLE skill_runs (
  "event" text COLLATE "C" PRIMARY KEY,
  "skill" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL
);
CREATE INDEX skill_runs_by_skill ON skill_runs ("skill", "chat");

CREATE TABLE skill_versions (
  "id" text COLLATE "C" PRIMARY KEY,
  "skill" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C",
  "status" text COLLATE "C" NOT NULL,
  "author" text COLLATE "C" NOT NULL,
  "author_name" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX skill_versions_by_skill ON skill_versions ("skill", "time");
CREATE INDEX skill_versions_by_scope ON skill_versions ("scope");

CREATE TABLE fresh_starts (
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "after" text COLLATE "C" NOT NULL,
  PRIMARY KEY ("chat", "thread")
);

CREATE TABLE messages (
  "id" text COLLATE "C" PRIMARY KEY,
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "post" text COLLATE "C",
  "author" text COLLATE "C",
  "author_name" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "forwarded_from" text COLLATE "C",
  "attachments" text COLLATE "C",
  "extract" text COLLATE "C",
  "album" text COLLATE "C",
  "outside" boolean NOT NULL,
  "addressed" boolean NOT NULL,
  "distilled" boolean NOT NULL DEFAULT false,
  "time" bigint NOT NULL,
  "stored_at" bigint NOT NULL
);
CREATE INDEX messages_by_chat ON messages ("chat", "id");
CREATE INDEX messages_by_thread ON messages ("chat", "thread", "id");
CREATE UNIQUE INDEX messages_by_post ON messages ("chat", "post");

CREATE TABLE next_steps (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "line" text COLLATE "C" NOT NULL,
  "session" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "owner_name" text COLLATE "C",
  "owner" text COLLATE "C",
  "due" bigint NOT NULL,
  "outside" boolean NOT NULL,
  "read" boolean NOT NULL DEFAULT false,
  "done" boolean NOT NULL DEFAULT false,
  "nudged" boolean NOT NULL DEFAULT false,
  "time" bigint NOT NULL
);
CREATE INDEX next_steps_by_scope ON next_steps ("scope", "done");
CREATE INDEX next_steps_by_owner ON next_steps ("owner", "done");
CREATE INDEX next_steps_by_session ON next_steps ("session");

CREATE TABLE notes (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "topic" text COLLATE "C" NOT NULL,
  "slug" text COLLATE "C" NOT NULL,
  "text" text COLLATE "C" NOT NULL,
  "author" text COLLATE "C",
  "author_name" text COLLATE "C" NOT NULL,
  "current" boolean NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX notes_by_topic ON notes ("current", "slug");

CREATE TABLE profile_entries (
  "id" text COLLATE "C" PRIMARY KEY,
  "person" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "field" text COLLATE "C" NOT NULL,
  "value" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX profile_entries_by_person ON profile_entries ("person");

CREATE TABLE session_logs (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "summary" text COLLATE "C" NOT NULL,
  "decisions" text COLLATE "C" NOT NULL,
  "open_questions" text COLLATE "C" NOT NULL,
  "outside" boolean NOT NULL,
  "time" bigint NOT NULL
);
CREATE INDEX session_logs_by_scope ON session_logs ("scope", "id");

CREATE TABLE sessions (
  "id" text COLLATE "C" PRIMARY KEY,
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "line" text COLLATE "C" NOT NULL,
  "person" text COLLATE "C" NOT NULL,
  "first_message" text COLLATE "C" NOT NULL,
  "last_at" bigint NOT NULL,
  "until" text COLLATE "C",
  "status" text COLLATE "C" NOT NULL
);
CREATE INDEX sessions_by_thread ON sessions ("chat", "thread", "status");
CREATE INDEX sessions_by_line ON sessions ("chat", "line", "status");

CREATE TABLE sources (
  "item" text COLLATE "C" NOT NULL,
  "scope" text COLLATE "C" NOT NULL,
  "ids" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL,
  PRIMARY KEY ("item", "scope")
);
CREATE INDEX sources_by_time ON sources ("time");

CREATE TABLE model_calls (
  "id" text COLLATE "C" PRIMARY KEY,
  "event" text COLLATE "C" NOT NULL,
  "run" text COLLATE "C" NOT NULL,
  "workflow" text COLLATE "C" NOT NULL,
  "skill" text COLLATE "C",
  "step" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "person" text COLLATE "C",
  "background" boolean NOT NULL,
  "model" text COLLATE "C" NOT NULL,
  "outcome" text COLLATE "C" NOT NULL,
  "input_tokens" bigint NOT NULL,
  "cached_tokens" bigint NOT NULL,
  "output_tokens" bigint NOT NULL,
  "micros" bigint,
  "estimated" boolean NOT NULL,
  "started_at" bigint NOT NULL,
  "ended_at" bigint
);
CREATE INDEX model_calls_by_event ON model_calls ("event");
CREATE INDEX model_calls_by_time ON model_calls ("started_at");

CREATE TABLE evals (
  "id" text COLLATE "C" PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "name" text COLLATE "C" NOT NULL,
  "content" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL
);

CREATE TABLE sign_ins (
  "digest" text COLLATE "C" PRIMARY KEY,
  "kind" text COLLATE "C" NOT NULL,
  "person" text COLLATE "C" NOT NULL,
  "expires_at" bigint NOT NULL
);

CREATE TABLE posts (
  "reply" text COLLATE "C" NOT NULL,
  "page" bigint NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "post" text COLLATE "C" NOT NULL,
  "digest" text COLLATE "C" NOT NULL,
  PRIMARY KEY ("reply", "page")
);
CREATE INDEX posts_by_post ON posts ("chat", "post");

CREATE TABLE replies (
  "id" text COLLATE "C" PRIMARY KEY,
  "key" text COLLATE "C" NOT NULL,
  "event" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "reply_to" text COLLATE "C",
  "content" text COLLATE "C" NOT NULL,
  "draft" boolean NOT NULL,
  "version" bigint NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "files_sent" bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX replies_by_key ON replies ("key");
CREATE INDEX replies_by_status ON replies ("status", "chat");
CREATE INDEX replies_by_event ON replies ("event");
CREATE INDEX replies_by_thread ON replies ("chat", "thread", "id");

CREATE TABLE chats (
  "id" text COLLATE "C" PRIMARY KEY,
  "type" text COLLATE "C" NOT NULL,
  "title" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "enabled_at" bigint NOT NULL,
  "kind" text COLLATE "C" NOT NULL DEFAULT 'guest',
  "exposed" boolean NOT NULL DEFAULT false,
  "admin" text COLLATE "C",
  "muted" boolean NOT NULL DEFAULT false,
  "wake_mode" text COLLATE "C" NOT NULL DEFAULT 'normal',
  "keywords" text COLLATE "C" NOT NULL DEFAULT '[]',
  "learns_from" text COLLATE "C" NOT NULL DEFAULT 'everything',
  "retention_days" bigint,
  "language" text COLLATE "C",
  "time_zone" text COLLATE "C"
);
CREATE INDEX chats_by_kind ON chats ("kind");

CREATE TABLE expectations (
  "who" text COLLATE "C" PRIMARY KEY,
  "command" text COLLATE "C" NOT NULL,
  "subject" text COLLATE "C" NOT NULL,
  "since" bigint NOT NULL
);

CREATE TABLE members (
  "person" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "present" boolean NOT NULL,
  "checked_at" bigint NOT NULL,
  PRIMARY KEY ("person", "chat")
);
CREATE INDEX members_by_chat ON members ("chat");

CREATE TABLE moved_chats (
  "from" text COLLATE "C" PRIMARY KEY,
  "to" text COLLATE "C" NOT NULL
);

CREATE TABLE people (
  "id" text COLLATE "C" PRIMARY KEY,
  "name" text COLLATE "C" NOT NULL,
  "handle" text COLLATE "C",
  "role" text COLLATE "C" NOT NULL,
  "listed" boolean NOT NULL DEFAULT false,
  "is" text COLLATE "C" NOT NULL,
  "language" text COLLATE "C",
  "time_zone" text COLLATE "C",
  "platform_language" text COLLATE "C",
  "platform_time_zone" text COLLATE "C",
  "linked" text COLLATE "C",
  "forgotten_at" bigint
);
CREATE INDEX people_by_role ON people ("role");

CREATE TABLE named_values (
  "name" text COLLATE "C" PRIMARY KEY,
  "value" text COLLATE "C" NOT NULL
);

CREATE TABLE runs (
  "id" text COLLATE "C" PRIMARY KEY,
  "order" text COLLATE "C" NOT NULL,
  "name" text COLLATE "C" NOT NULL,
  "input" text COLLATE "C",
  "origin" text COLLATE "C" NOT NULL,
  "event" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "person" text COLLATE "C",
  "lane" text COLLATE "C",
  "parent" text COLLATE "C",
  "status" text COLLATE "C" NOT NULL,
  "awaits" text COLLATE "C",
  "wake_at" bigint,
  "trouble" text COLLATE "C",
  "failed_at" bigint,
  "started_at" bigint NOT NULL,
  "ended_at" bigint
);
CREATE INDEX runs_by_status ON runs ("status", "wake_at");
CREATE INDEX runs_by_chat ON runs ("chat", "status");
CREATE INDEX runs_by_person ON runs ("person", "status");
CREATE INDEX runs_by_event ON runs ("event");
CREATE INDEX runs_by_time ON runs ("started_at");

CREATE TABLE signals (
  "id" text COLLATE "C" PRIMARY KEY,
  "run" text COLLATE "C" NOT NULL,
  "topic" text COLLATE "C" NOT NULL,
  "value" text COLLATE "C"
);
CREATE INDEX signals_by_run ON signals ("run", "topic");

CREATE TABLE steps (
  "run" text COLLATE "C" NOT NULL,
  "position" bigint NOT NULL,
  "event" text COLLATE "C" NOT NULL,
  "name" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "input" text COLLATE "C",
  "output" text COLLATE "C",
  "reason" text COLLATE "C",
  "tokens" bigint NOT NULL,
  "sources" text COLLATE "C",
  "started_at" bigint NOT NULL,
  "ended_at" bigint NOT NULL,
  PRIMARY KEY ("run", "position")
);
CREATE INDEX steps_by_time ON steps ("ended_at");

CREATE TABLE search_items (
  "key" bigint PRIMARY KEY,
  "id" text COLLATE "C" NOT NULL,
  "shelf" bigint NOT NULL,
  "kind" text COLLATE "C" NOT NULL,
  "time" bigint NOT NULL,
  "terms" text COLLATE "C" NOT NULL,
  "length" bigint NOT NULL,
  "language" text COLLATE "C"
);
CREATE UNIQUE INDEX search_items_id_unique ON search_items ("id");

CREATE TABLE search_shelves (
  "key" bigint PRIMARY KEY,
  "scope" text COLLATE "C" NOT NULL,
  "items" bigint NOT NULL,
  "length" bigint NOT NULL,
  "en" bigint NOT NULL,
  "zh" bigint NOT NULL,
  "first_item" bigint NOT NULL,
  "last_item" bigint NOT NULL,
  "embedded_to" bigint NOT NULL DEFAULT 0,
  "embed_after" bigint NOT NULL DEFAULT 0
);
CREATE INDEX search_shelves_by_scope ON search_shelves ("scope");
CREATE INDEX search_shelves_by_last ON search_shelves ("last_item");

CREATE TABLE search_sketches (
  "key" bigint PRIMARY KEY,
  "shelf" bigint NOT NULL,
  "sketch" text COLLATE "C" NOT NULL
);
CREATE INDEX search_sketches_by_shelf ON search_sketches ("shelf", "key", "sketch");

CREATE TABLE search_vectors (
  "key" bigint PRIMARY KEY,
  "vector" text COLLATE "C" NOT NULL
);

CREATE TABLE approvals (
  "id" text COLLATE "C" PRIMARY KEY,
  "run" text COLLATE "C" NOT NULL,
  "event" text COLLATE "C" NOT NULL,
  "chat" text COLLATE "C" NOT NULL,
  "thread" text COLLATE "C" NOT NULL,
  "asker" text COLLATE "C" NOT NULL,
  "asker_name" text COLLATE "C" NOT NULL,
  "tool" text COLLATE "C" NOT NULL,
  "shown" text COLLATE "C" NOT NULL,
  "purpose" text COLLATE "C" NOT NULL,
  "doubt" text COLLATE "C" NOT NULL,
  "shaky" text COLLATE "C" NOT NULL,
  "needs_admin" boolean NOT NULL,
  "shared" boolean NOT NULL DEFAULT false,
  "counted" boolean NOT NULL,
  "cards" text COLLATE "C" NOT NULL,
  "status" text COLLATE "C" NOT NULL,
  "decided_by" text COLLATE "C",
  "asked_at" bigint NOT NULL
);
CREATE INDEX approvals_by_run ON approvals ("run");
CREATE INDEX approvals_by_status ON approvals ("status");
