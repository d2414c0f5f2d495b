CREATE TABLE `firings` (
	`event` text PRIMARY KEY NOT NULL,
	`rule` text NOT NULL,
	`chat` text NOT NULL,
	`depth` integer NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `firings_by_rule` ON `firings` (`rule`,`chat`,`time`);--> statement-breakpoint
CREATE TABLE `happenings` (
	`id` text PRIMARY KEY NOT NULL,
	`what` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `occurrences` (
	`schedule` text NOT NULL,
	`due_at` integer NOT NULL,
	`fired_at` integer NOT NULL,
	`covers` integer NOT NULL,
	PRIMARY KEY(`schedule`, `due_at`)
);
--> statement-breakpoint
CREATE TABLE `schedules` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`thread` text NOT NULL,
	`creator` text NOT NULL,
	`skill` text NOT NULL,
	`args` text NOT NULL,
	`recipient` text,
	`cron` text,
	`every` integer,
	`zone` text NOT NULL,
	`next_at` integer,
	`paused_at` integer,
	`failures` integer DEFAULT 0 NOT NULL,
	`last_failed` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE INDEX `schedules_by_time` ON `schedules` (`next_at`);--> statement-breakpoint
CREATE INDEX `schedules_by_scope` ON `schedules` (`scope`);--> statement-breakpoint
CREATE TABLE `accounts` (
	`name` text PRIMARY KEY NOT NULL,
	`tokens` integer NOT NULL,
	`micros` integer NOT NULL,
	`raises` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `limits` (
	`name` text PRIMARY KEY NOT NULL,
	`tokens` integer,
	`micros` integer
);
--> statement-breakpoint
CREATE TABLE `events` (
	`id` text PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`type` text NOT NULL,
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`post` text,
	`person` text,
	`reason` text,
	`received_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `events_by_key` ON `events` (`key`);--> statement-breakpoint
CREATE INDEX `events_by_thread` ON `events` (`chat`,`thread`,`id`);--> statement-breakpoint
CREATE INDEX `events_by_post` ON `events` (`chat`,`post`);--> statement-breakpoint
CREATE INDEX `events_by_reason` ON `events` (`chat`,`reason`,`received_at`);--> statement-breakpoint
CREATE TABLE `cases` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`kind` text NOT NULL,
	`trigger` text NOT NULL,
	`details` text NOT NULL,
	`outside` integer NOT NULL,
	`author` text NOT NULL,
	`author_name` text NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `cases_by_scope` ON `cases` (`scope`);--> statement-breakpoint
CREATE TABLE `compactions` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`session` text NOT NULL,
	`up_to` text NOT NULL,
	`decisions` text NOT NULL,
	`open_questions` text NOT NULL,
	`outside` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `compactions_by_session` ON `compactions` (`session`,`up_to`);--> statement-breakpoint
CREATE TABLE `constraints` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`session` text NOT NULL,
	`message` text NOT NULL,
	`author_name` text NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `constraints_by_session` ON `constraints` (`session`);--> statement-breakpoint
CREATE TABLE `edges` (
	`from` text NOT NULL,
	`type` text NOT NULL,
	`to` text NOT NULL,
	PRIMARY KEY(`from`, `type`, `to`)
);
--> statement-breakpoint
CREATE INDEX `edges_by_target` ON `edges` (`to`);--> statement-breakpoint
CREATE TABLE `facts` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`text` text NOT NULL,
	`kind` text NOT NULL,
	`subject` text NOT NULL,
	`speaker` text NOT NULL,
	`speaker_name` text NOT NULL,
	`source` text NOT NULL,
	`thread` text NOT NULL,
	`post` text,
	`quote` text NOT NULL,
	`confidence` text NOT NULL,
	`status` text NOT NULL,
	`time` integer NOT NULL,
	`until` integer,
	`checked_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `facts_by_scope` ON `facts` (`scope`,`time`);--> statement-breakpoint
CREATE INDEX `facts_by_speaker` ON `facts` (`speaker`);--> statement-breakpoint
CREATE INDEX `facts_by_source` ON `facts` (`source`);--> statement-breakpoint
CREATE TABLE `instructions` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`author` text NOT NULL,
	`for_all` integer NOT NULL,
	`text` text NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `instructions_by_scope` ON `instructions` (`scope`);--> statement-breakpoint
CREATE TABLE `notices` (
	`id` text PRIMARY KEY NOT NULL,
	`person` text NOT NULL,
	`scope` text NOT NULL,
	`about` text NOT NULL,
	`content` text NOT NULL,
	`announced` integer DEFAULT false NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `notices_by_person` ON `notices` (`person`);--> statement-breakpoint
CREATE INDEX `notices_by_subject` ON `notices` (`about`);--> statement-breakpoint
CREATE TABLE `tombstones` (
	`chat` text NOT NULL,
	`post` text NOT NULL,
	PRIMARY KEY(`chat`, `post`)
);
--> statement-breakpoint
CREATE TABLE `uses` (
	`item` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`last_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `works` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`kind` text NOT NULL,
	`asker` text NOT NULL,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`run` text NOT NULL,
	`record` text,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `works_by_asker` ON `works` (`asker`,`time`);--> statement-breakpoint
CREATE INDEX `works_by_run` ON `works` (`run`);--> statement-breakpoint
CREATE TABLE `fresh_starts` (
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`after` text NOT NULL,
	PRIMARY KEY(`chat`, `thread`)
);
--> statement-breakpoint
CREATE TABLE `messages` (
	`id` text PRIMARY KEY NOT NULL,
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`post` text,
	`author` text,
	`author_name` text NOT NULL,
	`text` text NOT NULL,
	`forwarded_from` text,
	`attachments` text,
	`extract` text,
	`album` text,
	`outside` integer NOT NULL,
	`addressed` integer NOT NULL,
	`distilled` integer DEFAULT false NOT NULL,
	`time` integer NOT NULL,
	`stored_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `messages_by_chat` ON `messages` (`chat`,`id`);--> statement-breakpoint
CREATE INDEX `messages_by_thread` ON `messages` (`chat`,`thread`,`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `messages_by_post` ON `messages` (`chat`,`post`);--> statement-breakpoint
CREATE TABLE `next_steps` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`line` text NOT NULL,
	`session` text NOT NULL,
	`text` text NOT NULL,
	`owner_name` text,
	`owner` text,
	`due` integer NOT NULL,
	`outside` integer NOT NULL,
	`read` integer DEFAULT false NOT NULL,
	`done` integer DEFAULT false NOT NULL,
	`nudged` integer DEFAULT false NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `next_steps_by_scope` ON `next_steps` (`scope`,`done`);--> statement-breakpoint
CREATE INDEX `next_steps_by_owner` ON `next_steps` (`owner`,`done`);--> statement-breakpoint
CREATE INDEX `next_steps_by_session` ON `next_steps` (`session`);--> statement-breakpoint
CREATE TABLE `notes` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`topic` text NOT NULL,
	`slug` text NOT NULL,
	`text` text NOT NULL,
	`author` text,
	`author_name` text NOT NULL,
	`current` integer NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `notes_by_topic` ON `notes` (`current`,`slug`);--> statement-breakpoint
CREATE TABLE `profile_entries` (
	`id` text PRIMARY KEY NOT NULL,
	`person` text NOT NULL,
	`scope` text NOT NULL,
	`field` text NOT NULL,
	`value` text NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `profile_entries_by_person` ON `profile_entries` (`person`);--> statement-breakpoint
CREATE TABLE `session_logs` (
	`id` text PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`summary` text NOT NULL,
	`decisions` text NOT NULL,
	`open_questions` text NOT NULL,
	`outside` integer NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `session_logs_by_scope` ON `session_logs` (`scope`,`id`);--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`line` text NOT NULL,
	`person` text NOT NULL,
	`first_message` text NOT NULL,
	`last_at` integer NOT NULL,
	`until` text,
	`status` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sessions_by_thread` ON `sessions` (`chat`,`thread`,`status`);--> statement-breakpoint
CREATE INDEX `sessions_by_line` ON `sessions` (`chat`,`line`,`status`);--> statement-breakpoint
CREATE TABLE `sources` (
	`item` text NOT NULL,
	`scope` text NOT NULL,
	`ids` text NOT NULL,
	`time` integer NOT NULL,
	PRIMARY KEY(`item`, `scope`)
);
--> statement-breakpoint
CREATE INDEX `sources_by_time` ON `sources` (`time`);--> statement-breakpoint
CREATE TABLE `model_calls` (
	`id` text PRIMARY KEY NOT NULL,
	`event` text NOT NULL,
	`run` text NOT NULL,
	`workflow` text NOT NULL,
	`skill` text,
	`step` text NOT NULL,
	`chat` text NOT NULL,
	`person` text,
	`background` integer NOT NULL,
	`model` text NOT NULL,
	`outcome` text NOT NULL,
	`input_tokens` integer NOT NULL,
	`cached_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`micros` integer,
	`estimated` integer NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `model_calls_by_event` ON `model_calls` (`event`);--> statement-breakpoint
CREATE INDEX `model_calls_by_time` ON `model_calls` (`started_at`);--> statement-breakpoint
CREATE TABLE `posts` (
	`reply` text NOT NULL,
	`page` integer NOT NULL,
	`chat` text NOT NULL,
	`post` text NOT NULL,
	`digest` text NOT NULL,
	PRIMARY KEY(`reply`, `page`)
);
--> statement-breakpoint
CREATE INDEX `posts_by_post` ON `posts` (`chat`,`post`);--> statement-breakpoint
CREATE TABLE `replies` (
	`id` text PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`event` text NOT NULL,
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`reply_to` text,
	`content` text NOT NULL,
	`draft` integer NOT NULL,
	`version` integer NOT NULL,
	`status` text NOT NULL,
	`files_sent` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `replies_by_key` ON `replies` (`key`);--> statement-breakpoint
CREATE INDEX `replies_by_status` ON `replies` (`status`,`chat`);--> statement-breakpoint
CREATE INDEX `replies_by_event` ON `replies` (`event`);--> statement-breakpoint
CREATE INDEX `replies_by_thread` ON `replies` (`chat`,`thread`,`id`);--> statement-breakpoint
CREATE TABLE `chats` (
	`id` text PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`enabled_at` integer NOT NULL,
	`kind` text DEFAULT 'guest' NOT NULL,
	`exposed` integer DEFAULT false NOT NULL,
	`admin` text,
	`muted` integer DEFAULT false NOT NULL,
	`wake_mode` text DEFAULT 'normal' NOT NULL,
	`keywords` text DEFAULT '[]' NOT NULL,
	`learns_from` text DEFAULT 'everything' NOT NULL,
	`retention_days` integer,
	`language` text,
	`time_zone` text
);
--> statement-breakpoint
CREATE INDEX `chats_by_kind` ON `chats` (`kind`);--> statement-breakpoint
CREATE TABLE `expectations` (
	`who` text PRIMARY KEY NOT NULL,
	`command` text NOT NULL,
	`subject` text NOT NULL,
	`since` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `members` (
	`person` text NOT NULL,
	`chat` text NOT NULL,
	`present` integer NOT NULL,
	`checked_at` integer NOT NULL,
	PRIMARY KEY(`person`, `chat`)
);
--> statement-breakpoint
CREATE INDEX `members_by_chat` ON `members` (`chat`);--> statement-breakpoint
CREATE TABLE `moved_chats` (
	`from` text PRIMARY KEY NOT NULL,
	`to` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `people` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`handle` text,
	`role` text NOT NULL,
	`listed` integer DEFAULT false NOT NULL,
	`is` text NOT NULL,
	`language` text,
	`time_zone` text,
	`platform_language` text,
	`platform_time_zone` text,
	`linked` text,
	`forgotten_at` integer
);
--> statement-breakpoint
CREATE INDEX `people_by_role` ON `people` (`role`);--> statement-breakpoint
CREATE TABLE `named_values` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`order` text NOT NULL,
	`name` text NOT NULL,
	`input` text,
	`origin` text NOT NULL,
	`event` text NOT NULL,
	`chat` text NOT NULL,
	`person` text,
	`lane` text,
	`parent` text,
	`status` text NOT NULL,
	`awaits` text,
	`wake_at` integer,
	`trouble` text,
	`failed_at` integer,
	`started_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `runs_by_status` ON `runs` (`status`,`wake_at`);--> statement-breakpoint
CREATE INDEX `runs_by_chat` ON `runs` (`chat`,`status`);--> statement-breakpoint
CREATE INDEX `runs_by_person` ON `runs` (`person`,`status`);--> statement-breakpoint
CREATE INDEX `runs_by_event` ON `runs` (`event`);--> statement-breakpoint
CREATE TABLE `signals` (
	`id` text PRIMARY KEY NOT NULL,
	`run` text NOT NULL,
	`topic` text NOT NULL,
	`value` text
);
--> statement-breakpoint
CREATE INDEX `signals_by_run` ON `signals` (`run`,`topic`);--> statement-breakpoint
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`position` integer NOT NULL,
	`event` text NOT NULL,
	`name` text NOT NULL,
	`status` text NOT NULL,
	`input` text,
	`output` text,
	`reason` text,
	`tokens` integer NOT NULL,
	`sources` text,
	`started_at` integer NOT NULL,
	`ended_at` integer NOT NULL,
	PRIMARY KEY(`run`, `position`)
);
--> statement-breakpoint
CREATE INDEX `steps_by_time` ON `steps` (`ended_at`);--> statement-breakpoint
CREATE TABLE `search_items` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`shelf` integer NOT NULL,
	`kind` text NOT NULL,
	`time` integer NOT NULL,
	`terms` text NOT NULL,
	`length` integer NOT NULL,
	`language` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `search_items_id_unique` ON `search_items` (`id`);--> statement-breakpoint
CREATE TABLE `search_shelves` (
	`key` integer PRIMARY KEY NOT NULL,
	`scope` text NOT NULL,
	`items` integer NOT NULL,
	`length` integer NOT NULL,
	`en` integer NOT NULL,
	`zh` integer NOT NULL,
	`first_item` integer NOT NULL,
	`last_item` integer NOT NULL,
	`embedded_to` integer DEFAULT 0 NOT NULL,
	`embed_after` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `search_shelves_by_scope` ON `search_shelves` (`scope`);--> statement-breakpoint
CREATE INDEX `search_shelves_by_last` ON `search_shelves` (`last_item`);--> statement-breakpoint
CREATE TABLE `search_sketches` (
	`key` integer PRIMARY KEY NOT NULL,
	`shelf` integer NOT NULL,
	`sketch` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `search_sketches_by_shelf` ON `search_sketches` (`shelf`,`key`,`sketch`);--> statement-breakpoint
CREATE TABLE `search_vectors` (
	`key` integer PRIMARY KEY NOT NULL,
	`vector` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `approvals` (
	`id` text PRIMARY KEY NOT NULL,
	`run` text NOT NULL,
	`event` text NOT NULL,
	`chat` text NOT NULL,
	`thread` text NOT NULL,
	`asker` text NOT NULL,
	`asker_name` text NOT NULL,
	`tool` text NOT NULL,
	`shown` text NOT NULL,
	`purpose` text NOT NULL,
	`doubt` text NOT NULL,
	`shaky` text NOT NULL,
	`needs_admin` integer NOT NULL,
	`shared` integer DEFAULT false NOT NULL,
	`counted` integer NOT NULL,
	`cards` text NOT NULL,
	`status` text NOT NULL,
	`decided_by` text,
	`asked_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `approvals_by_run` ON `approvals` (`run`);--> statement-breakpoint
CREATE INDEX `approvals_by_status` ON `approvals` (`status`);