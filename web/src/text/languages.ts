export const LANGUAGES = ["en", "es", "pt"] as const;
export type Language = (typeof LANGUAGES)[number];

/**
 * Each text in every language, so that none can be missing. `{name}` is a blank. Of `one|other`, the blank `{count}`
 * picks one.
 */
export type Texts = Record<string, readonly [en: string, es: string, pt: string]>;

export function translate<Table extends Texts>(table: Table, language: Language): Record<keyof Table, string> {
  const column = LANGUAGES.indexOf(language);
  const entries = Object.entries(table).map(([key, texts]) => [key, texts[column]]);
  return Object.fromEntries(entries);
}
