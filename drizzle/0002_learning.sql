CREATE TABLE `failures` (
	`id` text PRIMARY KEY NOT NULL,
	`skill` text NOT NULL,
	`scope` text NOT NULL,
	`event` text NOT NULL,
	`by` text NOT NULL,
	`kind` text,
	`text` text NOT NULL,
	`severe` integer NOT NULL,
	`lesson` text,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `failures_by_kind` ON `failures` (`skill`,`kind`);--> statement-breakpoint
CREATE INDEX `failures_by_event` ON `failures` (`event`);--> statement-breakpoint
CREATE TABLE `lessons` (
	`id` text PRIMARY KEY NOT NULL,
	`skill` text NOT NULL,
	`scope` text NOT NULL,
	`text` text NOT NULL,
	`kinds` text NOT NULL,
	`status` text NOT NULL,
	`replaces` text NOT NULL,
	`clean_runs` text NOT NULL,
	`relapsed` integer NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `lessons_by_skill` ON `lessons` (`skill`,`status`);--> statement-breakpoint
CREATE TABLE `skill_runs` (
	`event` text PRIMARY KEY NOT NULL,
	`skill` text NOT NULL,
	`chat` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `skill_runs_by_skill` ON `skill_runs` (`skill`,`chat`);--> statement-breakpoint
CREATE TABLE `skill_versions` (
	`id` text PRIMARY KEY NOT NULL,
	`skill` text NOT NULL,
	`scope` text NOT NULL,
	`text` text,
	`status` text NOT NULL,
	`author` text NOT NULL,
	`author_name` text NOT NULL,
	`time` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `skill_versions_by_skill` ON `skill_versions` (`skill`,`time`);--> statement-breakpoint
CREATE INDEX `skill_versions_by_scope` ON `skill_versions` (`scope`);