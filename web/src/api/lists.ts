import { allPages, api } from "./client";

export async function usableDomains() {
  const domains = await allPages((cursor) => api.get("/v1/domains", { query: { cursor } }));
  return domains.filter(({ status }) => status === "active");
}

/** Enough for suggestions: the first page. */
export async function someTags(): Promise<string[]> {
  return (await api.get("/v1/tags")).items.map(({ name }) => name);
}
