// Made from the OpenAPI file by the CMake target dashboard_types.
import type { components, paths } from "../../.cache/openapi";

export type Schemas = components["schemas"];
export type Link = Schemas["Link"];
export type Role = Schemas["Role"];

export interface Page<Item> {
  items: Item[];
  next_cursor?: string | null;
}

export type Method = "get" | "post" | "put" | "patch" | "delete";
export type PathWith<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, object> ? P : never;
}[keyof paths];

type Json<Body> = { content: { "application/json": Body } };
type BodyOf<Operation> = Operation extends { requestBody?: Json<infer Body> } ? { body?: Body } : unknown;

export type Input<M extends Method, P extends PathWith<M>> = paths[P][M] extends { parameters: infer Parameters }
  ? Omit<Parameters, "header" | "cookie"> & BodyOf<paths[P][M]>
  : never;

export type Output<M extends Method, P extends PathWith<M>> = paths[P][M] extends { responses: infer Replies }
  ? Replies[keyof Replies & (200 | 201 | 202 | 204)] extends Json<infer Body>
    ? Body
    : undefined
  : never;
