import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { binary } from "./binary.mjs";

// The build merges it from its parts.
export const openapi = JSON.parse(readFileSync(path.join(path.dirname(binary), "openapi.json"), "utf8"));

const ajv = addFormats(new Ajv({ strict: false, allErrors: true })).addSchema(openapi, "openapi");

// A place in the document is a list of keys. This follows any $ref that stands there.
function locate(...keys) {
  const node = keys.reduce((parent, key) => parent?.[key], openapi);
  return node?.$ref ? locate(...node.$ref.split("/").slice(1)) : { keys, node };
}

function assertFits(keys, value, what) {
  const pointer = keys.map((key) => encodeURIComponent(key.replaceAll("/", "~1"))).join("/");
  const validate = ajv.getSchema(`openapi#/${pointer}`);
  if (validate(value)) return;
  assert.fail(`${what} breaks openapi.json: ${ajv.errorsText(validate.errors)} in ${JSON.stringify(value)}`);
}

function findOperation(method, called) {
  const fits = (template) => new RegExp(`^${template.replaceAll(/{\w+}/g, "[^/]+")}$`).test(called);
  const templates = [called, ...Object.keys(openapi.paths).filter(fits)];
  return templates.map((template) => locate(...locate("paths", template).keys, method)).find(({ node }) => node);
}

/** Fails unless openapi.json describes `reply`. A call that it does not list must get a 4xx problem. */
export function assertDescribed(method, target, reply) {
  const what = `${reply.status} to ${method} ${target.slice(0, 100)}`;
  const operation = findOperation(method.toLowerCase(), target.split("?")[0]);
  if (!operation) {
    assert.ok(reply.status >= 400 && reply.status < 500, `${what}: openapi.json has no such call`);
    assertFits(["components", "schemas", "Problem"], reply.body, what);
    return;
  }

  const status = String(reply.status);
  const listed = [status, `${status[0]}XX`, ...(reply.status >= 400 ? ["default"] : [])];
  const response = listed.map((key) => locate(...operation.keys, "responses", key)).find(({ node }) => node);
  assert.ok(response, `${what} is not in openapi.json`);
  for (const name of Object.keys(response.node.headers ?? {})) {
    const { required } = locate(...response.keys, "headers", name).node;
    assert.ok(!required || name.toLowerCase() in reply.headers, `${what} lacks the header ${name}`);
  }
  if (!response.node.content) {
    assert.equal(reply.text, "", `${what} should have no body`);
    return;
  }
  const type = reply.headers["content-type"]?.split(";")[0];
  assert.ok(type in response.node.content, `${what} has the unlisted type ${type}`);
  if (type.endsWith("json")) assertFits([...response.keys, "content", type, "schema"], reply.body, what);
}
