import type { Link, Schemas } from "../api/types";
import { fromLocalInput, splitList, toLocalInput } from "../lib/format";
import { type Utm, withUtm } from "./utm";

export type Device = NonNullable<Schemas["Rule"]["devices"]>[number];

export interface RuleDraft {
  /** An A/B split with no conditions, whose form shows none. */
  isSplitOfAll: boolean;
  devices: Device[];
  countries: string;
  languages: string;
  query: string;
  destinations: { url: string; weight: string }[];
}

/** A link as its form holds it: as typed. */
export interface Draft {
  url: string;
  utm: Utm;
  alias: string;
  /** Empty for the default one. */
  domain: string;
  title: string;
  tags: string[];
  startsAt: string;
  expiresAt: string;
  password: string;
  /** Whether a password that the link has already is to stay. */
  keepsPassword: boolean;
  maxClicks: string;
  redirectType: Schemas["RedirectType"];
  forwardsQuery: boolean;
  forwardsPath: boolean;
  rules: RuleDraft[];
}

export interface DraftProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  /** The link that is being edited, unless it is a new one. */
  link?: Link;
}

export function toDraft(link?: Link): Draft {
  return {
    url: link?.long_url ?? "",
    utm: {},
    alias: link?.code ?? "",
    domain: link?.domain ?? "",
    title: link?.title ?? "",
    tags: link?.tags ?? [],
    startsAt: toLocalInput(link?.starts_at),
    expiresAt: toLocalInput(link?.expires_at),
    password: "",
    keepsPassword: link?.has_password ?? false,
    maxClicks: `${link?.max_clicks ?? ""}`,
    redirectType: link?.redirect_type ?? 302,
    forwardsQuery: link?.forward_query ?? true,
    forwardsPath: link?.forward_path ?? false,
    rules: link?.rules.map(toRuleDraft) ?? [],
  };
}

export function toFields(draft: Draft) {
  return {
    long_url: withUtm(draft.url.trim(), draft.utm),
    custom_alias: draft.alias.trim() || undefined,
    domain: draft.domain || undefined,
    title: draft.title.trim() || null,
    tags: draft.tags,
    starts_at: fromLocalInput(draft.startsAt),
    expires_at: fromLocalInput(draft.expiresAt),
    password: draft.password || (draft.keepsPassword ? undefined : null),
    max_clicks: draft.maxClicks ? Number(draft.maxClicks) : null,
    redirect_type: draft.redirectType,
    forward_query: draft.forwardsQuery,
    forward_path: draft.forwardsPath,
    rules: draft.rules.map(toRule),
  } satisfies Schemas["NewLink"];
}

/** Only what was changed, so that saving undoes nobody else's edit and rounds no time to the minute. */
export function toChanges(draft: Draft, link?: Link): Schemas["LinkEdit"] {
  const before: Record<string, unknown> = toFields(toDraft(link));
  const fields = Object.entries(toFields(draft));
  return Object.fromEntries(fields.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])));
}

export function toRuleDraft(rule: Schemas["Rule"]): RuleDraft {
  const conditions = [rule.devices, rule.countries, rule.languages, rule.query];
  return {
    isSplitOfAll: rule.destinations.length > 1 && !conditions.some((values) => values?.length),
    devices: rule.devices ?? [],
    countries: rule.countries?.join(", ") ?? "",
    languages: rule.languages?.join(", ") ?? "",
    query: rule.query?.join("&") ?? "",
    destinations: rule.destinations.map(({ long_url, weight = 1 }) => ({ url: long_url, weight: `${weight}` })),
  };
}

function toRule(rule: RuleDraft): Schemas["Rule"] {
  const ifAny = <Value>(values: Value[]) => (values.length > 0 ? values : undefined);
  return {
    devices: ifAny(rule.devices),
    countries: ifAny(splitList(rule.countries.toUpperCase())),
    languages: ifAny(splitList(rule.languages)),
    query: ifAny(rule.query.split("&").filter(Boolean)),
    destinations: rule.destinations.map(({ url, weight }) => ({ long_url: url.trim(), weight: Number(weight) })),
  };
}
