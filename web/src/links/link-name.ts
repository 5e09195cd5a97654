import { toSearch } from "../lib/address";

interface LinkName {
  code: string;
  domain?: string;
}

export const nameOf = ({ code, domain }: LinkName) => ({ code, domain });
export const keyOf = ({ code, domain }: LinkName) => `${domain}/${code}`;

/** The link's page. A code may hold slashes and dots, so it stands in the query. */
export const linkAddress = (link: LinkName) => `/link${toSearch(nameOf(link))}`;

/** The input of a call under /v1/links/{code}. */
export function aboutLink<Query extends object>({ code, domain }: LinkName, query?: Query) {
  return { path: { code }, query: { ...query, domain } };
}
