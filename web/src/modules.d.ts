/** Made at build time by tools/world-outlines.ts. */
declare module "world-outlines" {
  export const viewBox: string;
  /** An SVG path for each ISO 3166 two-letter code. */
  export const outlines: Record<string, string>;
}
