import { locale } from "../text";

export const formatNumber = new Intl.NumberFormat(locale).format;
export const formatCompact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 }).format;
export const formatPercent = new Intl.NumberFormat(locale, { style: "percent" }).format;

const dateAndTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const date = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto", style: "short" });
const regions = new Intl.DisplayNames(locale, { type: "region" });

export const timeZone = date.resolvedOptions().timeZone;
export const formatTime = (time: string | number) => dateAndTime.format(new Date(time));
export const formatDate = (time: string | number) => date.format(new Date(time));
export const formatDays = (first: string, last: string) =>
  date.formatRange(new Date(`${first}T00:00`), new Date(`${last}T00:00`));

/** "5 min. ago" or "in 3 days" within a week of now, and the date beyond. */
export function formatRecent(time: string): string {
  const minutes = Math.trunc((Date.parse(time) - Date.now()) / 60_000);
  const hours = Math.round(minutes / 60);
  const days = Math.round(hours / 24);
  if (minutes === 0) return relative.format(0, "second");
  if (Math.abs(minutes) < 60) return relative.format(minutes, "minute");
  if (Math.abs(hours) < 48) return relative.format(hours, "hour");
  return Math.abs(days) <= 7 ? relative.format(days, "day") : formatDate(time);
}

export function countryName(code: string): string {
  return (/^[a-z]{2}$/i.test(code) && regions.of(code.toUpperCase())) || code;
}

/** For a `datetime-local` input, which is in the viewer's time zone. */
export function toLocalInput(time?: string | Date | null): string {
  if (!time) return "";
  const moment = new Date(time);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export const fromLocalInput = (text?: string) => (text ? new Date(text).toISOString() : null);

/** A URL for one line of a list: without https://, and cut where no screen would show more. */
export const briefUrl = (url: string) => url.slice(0, 300).replace(/^https:\/\/(www\.)?|\/$/g, "");

export const splitList = (text = "") => text.split(/[,\n]/).flatMap((part) => part.trim() || []);
