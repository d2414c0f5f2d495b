import type { ExternalReplyInfo, PhotoSize } from "grammy/types";
import type { Attachment } from "../../core/event.ts";
import { nameOf } from "./people.ts";

/** The fields that a message shares with a reply to another chat. */
type Media = Omit<ExternalReplyInfo, "origin">;

interface File {
  file_id: string;
  file_name?: string;
  mime_type?: string;
  file_size?: number;
}

/** Vision models scale anything larger down. */
const LONGEST_SIDE = 2048;

export function attachmentsOf(media: Media): Attachment[] | undefined {
  const attachment = attachmentOf(media);
  return attachment && [attachment];
}

function attachmentOf(media: Media): Attachment | undefined {
  const photo = bestSize(media.photo ?? media.live_photo?.photo ?? []);
  // An animation also comes as a document, so it goes first.
  const video = media.animation ?? media.video ?? media.video_note;
  if (photo) return attached(photo, "image", "photo.jpg", "image/jpeg");
  if (video) return attached(video, "file", "video.mp4", "video/mp4");
  if (media.voice) return attached(media.voice, "voice", "voice.ogg", "audio/ogg");
  if (media.audio) return attached(media.audio, "voice", "audio.mp3", "audio/mpeg");
  return media.document && attached(media.document, kindOf(media.document.mime_type ?? ""), "file");
}

const attached = (file: File, kind: Attachment["kind"], name: string, mime?: string): Attachment => ({
  ref: file.file_id,
  kind,
  name: file.file_name ?? name,
  mime: file.mime_type ?? mime,
  bytes: file.file_size,
});

function kindOf(mime: string): Attachment["kind"] {
  if (mime.startsWith("audio/")) return "voice";
  return mime.startsWith("image/") && mime !== "image/svg+xml" ? "image" : "file";
}

function bestSize(sizes: PhotoSize[]): PhotoSize | undefined {
  const ascending = sizes.toSorted((a, b) => a.width - b.width);
  return ascending.findLast(({ width, height }) => Math.max(width, height) <= LONGEST_SIDE) ?? ascending[0];
}

/** Words for what is neither text nor a file. Empty if there is nothing of the kind. */
export function describe(media: Media): string {
  const { sticker, venue, location, poll, checklist, contact, dice, game } = media;
  if (sticker) return sticker.emoji ? `[sticker ${sticker.emoji}]` : "[sticker]";
  if (venue) return `[location: ${venue.title}, ${venue.address}]`;
  if (location) return `[location: ${location.latitude}, ${location.longitude}]`;
  if (poll) return `[poll: ${poll.question} (${choices(poll.options)})]`;
  if (checklist) return `[checklist: ${checklist.title} (${choices(checklist.tasks)})]`;
  if (contact) return `[contact: ${nameOf(contact)}, ${contact.phone_number}]`;
  if (dice) return `[dice ${dice.emoji}: ${dice.value}]`;
  if (game) return `[game: ${game.title}]`;
  if (media.paid_media) return "[paid media]";
  return media.story ? "[story]" : "";
}

const choices = (items: { text: string }[]): string => items.map((item) => item.text).join(" / ");
