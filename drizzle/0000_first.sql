CREATE TABLE `model_calls` (
	`id` text PRIMARY KEY NOT NULL,
	`event` text NOT NULL,
	`run` text NOT NULL,
	`workflow` text NOT NULL,
	`step` text NOT NULL,
	`chat` text NOT NULL,
	`person` text,
	`background` integer NOT NULL,
	`model` text NOT NULL,
	`outcome` text NOT NULL,
	`input_tokens` integer NOT NULL,
	`cached_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`estimated` integer NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `model_calls_by_event` ON `model_calls` (`event`);--> statement-breakpoint
CREATE INDEX `model_calls_by_time` ON `model_calls` (`started_at`);