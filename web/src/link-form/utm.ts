export const UTM_NAMES = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"] as const;
export type UtmName = (typeof UTM_NAMES)[number];

/** The values that were typed, which take the place of the destination's own. An empty one removes it. */
export type Utm = Partial<Record<UtmName, string>>;

function split(url: string) {
  const [, start = "", query = "", fragment = ""] = /^([^?#]*)\??([^#]*)(.*)$/s.exec(url) ?? [];
  return { start, query, fragment };
}

export const readUtm = (url: string, name: UtmName) => new URLSearchParams(split(url).query).get(name) ?? "";

/** Leaves the rest of the URL as it is spelled, which URLSearchParams would not. */
export function withUtm(url: string, utm: Utm): string {
  const typed = UTM_NAMES.filter((name) => name in utm);
  if (typed.length === 0) return url;
  const { start, query, fragment } = split(url);
  const kept = query.split("&").filter((pair) => pair && !typed.some((name) => pair.split("=")[0] === name));
  const added = typed.flatMap((name) => {
    const value = utm[name]?.trim();
    return value ? `${name}=${encodeURIComponent(value)}` : [];
  });
  const pairs = [...kept, ...added].join("&");
  return start + (pairs && `?${pairs}`) + fragment;
}
